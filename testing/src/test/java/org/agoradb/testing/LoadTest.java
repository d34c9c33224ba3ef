package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Large writes, which reach several fragments at one site side by side. */
class LoadTest {
    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
        client = federation.connect(1);
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.close();
    }

    @BeforeEach
    void clear() throws SQLException {
        client.run("DROP TABLE IF EXISTS t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"site2", "site1, site2"})
    void aBatchIntoManyFragmentsIsAllOrNothing(String sites) throws SQLException {
        client.run("CREATE TABLE t (k INTEGER PRIMARY KEY, v TEXT) FRAGMENT BY HASH (k) INTO 6 AT (" + sites + ")");
        load("INSERT INTO t VALUES (?, ?)", numbered(1, 4000));
        assertThat(client.rows("SELECT count(*), sum(length(v)) FROM t")).containsExactly("4000|23996");

        assertThat(Client.failureOf(() -> load("INSERT INTO t VALUES (?, ?)", numbered(4000, 8000))))
                .startsWith("23505");
        load("INSERT INTO t VALUES (?, ?)", numbered(4001, 8000));
        client.run("UPDATE t SET k = k + 1");

        assertThat(client.rows("SELECT count(*), min(k), sum(length(v)) FROM t"))
                .containsExactly("8000|2|47992");
        assertThat(client.rows("SELECT length(v) FROM t WHERE k = 7001")).containsExactly("5000");
    }

    @Test
    void valuesThatAreNotYetOfTheirColumnsTypesAreConverted() throws SQLException {
        client.run("CREATE TABLE t (k SMALLINT, price DECIMAL(4,1), code CHAR(3))");
        Object[] ready = {1, new BigDecimal("1.5"), "a"};
        load("INSERT INTO t VALUES (?, ?, ?)", List.of(ready, new Object[] {2, new BigDecimal("2.25"), "b"}));
        load("INSERT INTO t VALUES (?, ?, ?)", List.of(ready, new Object[] {3, 3, "c"}));
        load("INSERT INTO t VALUES (?, ?, ?)", List.of(ready, new Object[] {"4", null, "d"}));
        load("INSERT INTO t VALUES (?, ?, ?)", List.of(ready, new Object[] {5, null, "e     "}));

        assertThat(client.rows("SELECT k, price, code || '.' FROM t WHERE k > 1 ORDER BY k"))
                .containsExactly("2|2.3|b.", "3|3.0|c.", "4|null|d.", "5|null|e.");
    }

    @Test
    void parametersGoToTheColumnsThatTheStatementNames() throws SQLException {
        client.run("CREATE TABLE t (a INTEGER, b INTEGER)");
        load("INSERT INTO t (b, a) VALUES (?, ?)", List.of(new Object[] {1, 2}, new Object[] {3, 4}));

        assertThat(client.rows("SELECT a, b FROM t ORDER BY a")).containsExactly("2|1", "4|3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k SMALLINT, v TEXT                             | 40000 | b    | 22003
            k INTEGER, v VARCHAR(2)                        | 2     | long | 22001
            k INTEGER, v TEXT NOT NULL                     | 2     |      | 23502
            k INTEGER CHECK (k < 2), v TEXT                | 2     | b    | 23514
            k INTEGER GENERATED ALWAYS AS IDENTITY, v TEXT | 2     | b    | 428C9
            """)
    void everyRowOfABatchMustKeepTheTablesRules(String columns, int k, String v, String sqlState) throws SQLException {
        client.run("CREATE TABLE t (" + columns + ")");

        assertThat(Client.failureOf(() ->
                        load("INSERT INTO t VALUES (?, ?)", List.of(new Object[] {1, "a"}, new Object[] {k, v}))))
                .startsWith(sqlState);
        assertThat(client.rows("SELECT k FROM t")).isEmpty();
    }

    /** Each thousandth row is too long to be stored inline. */
    private static List<Object[]> numbered(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(k -> new Object[] {k, "v".repeat(k % 1000 == 0 ? 5000 : 1)})
                .toList();
    }

    private static void load(String sql, List<Object[]> rows) throws SQLException {
        try (PreparedStatement insert = client.connection().prepareStatement(sql)) {
            for (Object[] row : rows) {
                for (int i = 0; i < row.length; i++) {
                    insert.setObject(i + 1, row[i]);
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }
}
