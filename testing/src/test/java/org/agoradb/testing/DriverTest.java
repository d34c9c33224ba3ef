package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DriverTest {
    private static Federation federation;
    private Client client;
    private Connection connection;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        client = federation.connect(1);
        connection = client.connection();
        client.run("DROP TABLE IF EXISTS t");
    }

    @AfterEach
    void disconnect() throws SQLException {
        client.close();
    }

    static Stream<Arguments> extremes() {
        return Stream.of(
                Arguments.of("BOOLEAN", true, "true"),
                Arguments.of("SMALLINT", Short.MIN_VALUE, "-32768"),
                Arguments.of("INTEGER", Integer.MAX_VALUE, "2147483647"),
                Arguments.of("BIGINT", Long.MIN_VALUE, "-9223372036854775808"),
                Arguments.of(
                        "DECIMAL(38,10)",
                        new BigDecimal("-9999999999999999999999999999.9999999999"),
                        "-9999999999999999999999999999.9999999999"),
                Arguments.of("DECIMAL(10,9)", new BigDecimal("0.000000010"), "0.000000010"),
                Arguments.of("REAL", Float.MAX_VALUE, "3.4028235e+38"),
                Arguments.of("DOUBLE PRECISION", Double.NaN, "NaN"),
                Arguments.of("DOUBLE PRECISION", 100.0, "100"),
                Arguments.of("TEXT", "it's \"ünï\" 😀 ?; -- ", "it's \"ünï\" 😀 ?; -- "),
                Arguments.of("BYTEA", new byte[] {0, -1}, "\\x00ff"),
                Arguments.of("UUID", new UUID(-1, 1), "ffffffff-ffff-ffff-0000-000000000001"),
                Arguments.of("DATE", LocalDate.of(1582, 10, 10), "1582-10-10"),
                Arguments.of("DATE", Date.valueOf("2024-02-29"), "2024-02-29"),
                Arguments.of("TIME", LocalTime.of(23, 59, 59, 999_999_000), "23:59:59.999999"),
                Arguments.of("TIMESTAMP", LocalDateTime.of(1, 1, 1, 0, 0, 0, 1000), "0001-01-01 00:00:00.000001"),
                Arguments.of("TIMESTAMP", Timestamp.valueOf("1969-12-31 23:59:59.5"), "1969-12-31 23:59:59.5"),
                Arguments.of(
                        "TIMESTAMP WITH TIME ZONE",
                        Instant.parse("9999-12-31T23:59:59.999999Z"),
                        "9999-12-31 23:59:59.999999+00"));
    }

    @ParameterizedTest
    @MethodSource("extremes")
    void aValueComesBackExactly(String type, Object value, String text) throws SQLException {
        client.run("CREATE TABLE t (k INTEGER, v " + type + ") AT site2");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (1, ?), (2, ?)")) {
            insert.setObject(1, value);
            insert.setNull(2, Types.OTHER);
            assertThat(insert.executeUpdate()).isEqualTo(2);
        }
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT v FROM t ORDER BY k")) {
            rows.next();
            assertThat((Object) rows.getObject("V", value.getClass())).isEqualTo(value);
            assertThat(rows.getString(1)).isEqualTo(text);
            assertThat(rows.getObject(1).getClass().getName())
                    .isEqualTo(rows.getMetaData().getColumnClassName(1));
            rows.next();
            assertThat(rows.getObject(1)).isNull();
            assertThat(rows.wasNull()).isTrue();
            assertThat(rows.next()).isFalse();
        }
    }

    @Test
    void aBatchOfInsertsIsAllOrNothing() throws SQLException {
        client.run("CREATE TABLE t (k INTEGER PRIMARY KEY) FRAGMENT BY HASH (k) INTO 2");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)")) {
            addAll(insert, IntStream.range(0, 10_000));
            assertThat(insert.executeBatch()).hasSize(10_000).containsOnly(1);
            assertThat(insert.executeBatch()).isEmpty();
            addAll(insert, IntStream.range(-100, 1));
            assertThatThrownBy(insert::executeBatch).isInstanceOfSatisfying(BatchUpdateException.class, failure -> {
                assertThat(failure.getSQLState()).isEqualTo("23505");
                assertThat(failure.getUpdateCounts()).isEmpty();
            });
        }
        assertThat(client.rows("SELECT count(*), min(k) FROM t")).containsExactly("10000|0");
    }

    @Test
    void anyOtherBatchCountsTheRunsThatTookEffect() throws SQLException {
        client.run("CREATE TABLE t (k INTEGER)", "INSERT INTO t VALUES (10), (20)");
        try (PreparedStatement update = connection.prepareStatement("UPDATE t SET k = k / ?")) {
            addAll(update, IntStream.of(2, 0, 5));
            assertThatThrownBy(update::executeBatch)
                    .isInstanceOfSatisfying(
                            BatchUpdateException.class,
                            failure -> assertThat(failure.getUpdateCounts()).containsExactly(2));
        }
        assertThat(client.rows("SELECT k FROM t ORDER BY k")).containsExactly("5", "10");
    }

    @Test
    void aBatchMayBeLargerThanAnyMessage() throws SQLException {
        client.run("CREATE TABLE t (v TEXT) AT site2");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)")) {
            for (int i = 0; i < 7; i++) {
                insert.setString(1, Integer.toString(i).repeat(10 << 20));
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(7);
            insert.setString(1, "x".repeat(65 << 20));
            assertThat(Client.failureOf(insert::execute)).startsWith("54000");
        }
        assertThat(client.rows("SELECT v FROM t").stream().map(String::length))
                .hasSize(7)
                .containsOnly(10 << 20);
    }

    @Test
    void parametersMustMatchTheStatement() throws SQLException {
        try (PreparedStatement select = connection.prepareStatement("SELECT ? + ?, '?'")) {
            select.setInt(2, 1);
            assertThat(Client.failureOf(select::execute)).startsWith("42P02");
            select.setInt(1, 1);
            ResultSet rows = select.executeQuery();
            assertThat(rows.next()).isTrue();
            assertThat(rows.getInt(1)).isEqualTo(2);
            select.setInt(3, 1);
            assertThat(Client.failureOf(select::execute)).startsWith("22023");
            assertThat(Client.failureOf(() -> select.setString(1, "\ud800"))).startsWith("22021");
            assertThat(Client.failureOf(() -> select.setObject(1, LocalDateTime.MAX)))
                    .startsWith("22008");
        }
    }

    @Test
    void aGetterRefusesWhatItCannotGive() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT 3000000000 AS big, 'x' AS word, -2.75 AS part")) {
            assertThat(Client.failureOf(() -> rows.getInt(1))).startsWith("24000");
            rows.next();
            assertThat(Client.failureOf(() -> rows.getInt("big"))).startsWith("22003");
            assertThat(Client.failureOf(() -> rows.getInt("word"))).startsWith("22018");
            assertThat(Client.failureOf(() -> rows.getInt("other"))).startsWith("42703");
            assertThat(Client.failureOf(() -> rows.getInt(4))).startsWith("22023");
            assertThat(rows.getShort("part")).isEqualTo((short) -2);
        }
    }

    @Test
    void maxRowsEndsAResultEarly() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setMaxRows(3);
            assertThat(Client.drain(statement.executeQuery("SELECT * FROM generate_series(1, 100000000000)")))
                    .isEqualTo(3);
        }
    }

    @Test
    void anErrorGivesItsPlaceAndAHint() throws SQLException {
        client.run("CREATE TABLE t (price INTEGER)");
        assertThat(client.failure("SELECT\n  prise FROM t"))
                .isEqualTo("42703: column \"prise\" does not exist (line 2, column 3)\nHint: Did you mean \"price\"?");
    }

    @Test
    void aUrlMayListSitesThatAreDownAndNameASchema() throws SQLException {
        String nobody = Federation.HOST + ":" + (Federation.freePorts(1) + 1);
        try (Client second = Client.of("jdbc:agora://" + nobody + "," + federation.address(2) + "/agora")) {
            assertThat(second.rows("SELECT count(*) FROM sites")).containsExactly("2");
            assertThat(second.connection().isValid(0)).isTrue();
            second.connection().setSchema("It's");
            assertThat(second.connection().getSchema()).isEqualTo("It's");
        }
        assertThat(Client.failureOf(() -> Client.of("jdbc:agora://" + nobody)))
                .startsWith("08001: cannot connect to " + nobody);
        assertThat(Client.failureOf(() -> Client.of("jdbc:agora:nonsense"))).startsWith("08001: invalid URL");
    }

    @Test
    void aClosedConnectionSaysSo() throws SQLException {
        connection.close();
        assertThat(connection.isValid(0)).isFalse();
        assertThat(client.failure("SELECT 1")).startsWith("08003");
    }

    private static void addAll(PreparedStatement statement, IntStream values) throws SQLException {
        for (int value : values.toArray()) {
            statement.setInt(1, value);
            statement.addBatch();
        }
    }
}
