package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver, given two sites of which the first is lost. A relay stands for that site's process. */
class FailOverTest {
    private static Federation federation;
    private Relay first;
    private Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void connect() throws Exception {
        first = new Relay(federation.address(1));
        client = Client.of(first.url() + "," + federation.address(2) + "?budget=7@1h");
        client.run("DROP TABLE IF EXISTS t", "CREATE TABLE t (k INTEGER) AT site2");
    }

    @AfterEach
    void disconnect() throws SQLException {
        client.close();
        first.close();
    }

    @Test
    void leavesASilentSiteWhetherConnectingReadingOrAboutToWrite() throws Exception {
        try (Relay silent = new Relay(federation.address(1));
                Relay refusing = new Relay(federation.address(1));
                Relay idle = new Relay(federation.address(1));
                Client writer = Client.of(idle.url() + "," + federation.address(2))) {
            refusing.close();
            List.of(first, silent, idle).forEach(Relay::freeze);
            Future<Client> connecting = Eventually.started(
                    () -> Client.of(refusing.url() + "," + silent.address() + "," + federation.address(2)));

            assertThat(client.rows("/* any */ WITH w AS (SELECT * FROM t) SELECT count(*) FROM w"))
                    .containsExactly("0");
            writer.run("INSERT INTO t VALUES (1)");
            try (Client connected = connecting.get()) {
                assertThat(connected.rows("SELECT k FROM t")).containsExactly("1");
            }
        }
    }

    @Test
    void goesOnAtTheNextSiteWithItsSettingsAndPreparedStatements() throws Exception {
        client.run("SET selection = pareto", "SET budget = '9@1min'", "SET protocol = bid", "RESET protocol");
        try (PreparedStatement insert = client.connection().prepareStatement("INSERT INTO t VALUES (?)")) {
            first.close();

            assertThat(client.rows("SHOW ALL")).contains("selection|pareto", "budget|9@60s", "protocol|auto");
            insert.setInt(1, 4);
            assertThat(insert.executeUpdate()).isEqualTo(1);
        }
        assertThat((Throwable) client.connection().getWarnings())
                .hasMessageEndingWith("goes on at " + federation.address(2));
        client.run("RESET budget");
        assertThat(client.rows("SHOW budget")).containsExactly("7@3600s");
    }

    @Test
    void aWriteWhoseAnswerIsLostIsNotRepeated() throws Exception {
        first.deafen();
        Future<String> failure = Eventually.started(() -> client.failure("INSERT INTO t VALUES (1)"));
        try (Client other = federation.connect(2)) {
            Eventually.holds(() -> assertThat(other.rows("SELECT k FROM t")).containsExactly("1"));
        }
        first.close();

        assertThat(failure.get()).startsWith("08007");
        assertThat(client.rows("SELECT k FROM t")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLostTransactionCanOnlyBeEnded(boolean autoCommit) throws Exception {
        client.connection().setAutoCommit(autoCommit);
        client.run("BEGIN", "INSERT INTO t VALUES (1)");
        first.close();

        Eventually.holds(() -> assertThat(client.failure("SELECT k FROM t"))
                .startsWith("40000: the transaction was rolled back: the connection to"));
        assertThat(client.failure("INSERT INTO t VALUES (2)")).startsWith("25P02");
        assertThat(client.failure("COMMIT")).startsWith("40000");
        client.run("INSERT INTO t VALUES (3)", "COMMIT");
        assertThat(client.rows("SELECT k FROM t")).containsExactly("3");
    }

    @Test
    void aRollbackSucceedsThoughItsSiteIsGone() throws Exception {
        client.connection().setAutoCommit(false);
        client.run("INSERT INTO t VALUES (1)");
        first.close();

        client.connection().rollback();
        assertThat(client.rows("SELECT k FROM t")).isEmpty();
    }

    @Test
    void aResultWhoseHomeIsLostAfterItsFirstRowFails() throws Exception {
        try (Statement statement = client.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT n FROM generate_series(1, 50000000) n")) {
            assertThat(rows.next()).isTrue();
            first.close();

            assertThat(Client.failureOf(() -> Client.drain(rows))).startsWith("08006");
        }
        assertThat(client.connection().isValid(0)).isTrue();
    }
}
