package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** However a query ends, its work stops at every site, and its client hears the truth. */
class ExecutionTest {
    private static final String SLOW =
            "SELECT count(*) FROM t a JOIN t b ON a.k = b.k, generate_series(a.v, 100000000000) AS s(n) WHERE (n + a.k) % 7 = b.v";
    private static final String ENDLESS = "SELECT n, k FROM t, generate_series(1, 100000000000) AS s(n)";

    private static Federation federation;
    private Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3);
        try (Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE t (k INTEGER, v INTEGER) FRAGMENT BY HASH (k) INTO 3",
                    "INSERT INTO t SELECT n, n % 10 FROM generate_series(1, 50000) AS s(n)");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        client = federation.connect(1);
    }

    @AfterEach
    void leavesNothingRunning() throws SQLException {
        federation.awaitIdle();
        client.close();
    }

    @Test
    void aCancelStopsTheQuery() throws Exception {
        try (Statement statement = client.connection().createStatement()) {
            CompletableFuture<String> failure =
                    CompletableFuture.supplyAsync(() -> Client.failureOf(() -> statement.execute(SLOW)));
            awaitBusy();
            statement.cancel();
            assertThat(failure.get()).isEqualTo("57014: canceling statement due to user request");
        }
        assertThat(client.rows("SELECT count(*) FROM t")).containsExactly("50000");
    }

    @Test
    void aTimeoutStopsTheQuery() throws SQLException {
        try (Statement statement = client.connection().createStatement()) {
            statement.setQueryTimeout(1);
            assertThat(Client.failureOf(() -> statement.execute(SLOW)))
                    .isEqualTo("57014: canceling statement due to statement timeout");
        }
        client.run("SET statement_timeout = '200ms'");
        assertThat(client.failure(ENDLESS)).startsWith("57014");
    }

    @Test
    void aCancelledWriteChangesNothing() throws SQLException {
        client.run("SET statement_timeout = '1s'");
        assertThat(client.failure("INSERT INTO t SELECT n % 1000, -1 FROM generate_series(1, 100000000000) AS s(n)"))
                .startsWith("57014");
        client.run("RESET statement_timeout");
        assertThat(client.rows("SELECT count(*) FROM t")).containsExactly("50000");
    }

    @Test
    void aResultLargerThanAnyMemoryStreamsAndCanBeLeft() throws SQLException {
        try (Statement statement = client.connection().createStatement();
                ResultSet rows = statement.executeQuery(ENDLESS)) {
            for (int i = 0; i < 100_000; i++) {
                assertThat(rows.next()).isTrue();
            }
            assertThat(client.rows("SELECT count(*) FROM t")).containsExactly("50000");
        }
    }

    @Test
    void aVanishedClientsQueryStops() throws Exception {
        Client leaving = federation.connect(2);
        CompletableFuture<String> failure = CompletableFuture.supplyAsync(() -> leaving.failure(SLOW));
        awaitBusy();
        leaving.close();
        assertThat(failure.get()).startsWith("08");
    }

    @Test
    void anErrorAtOneSiteFailsTheWholeQueryWithItsOwnCause() {
        for (int i = 0; i < 10; i++) {
            assertThat(client.failure("SELECT 1 / (k - " + (49_990 + i) + ") FROM t"))
                    .isEqualTo("22012: division by zero");
            assertThat(client.failure("SELECT v, count(DISTINCT 1 / (k - " + (1 + i) + ")) FROM t GROUP BY v"))
                    .startsWith("22012");
        }
    }

    @Test
    void anErrorAfterTheFirstRowsIsNotTakenForTheEnd() throws SQLException {
        try (Statement statement = client.connection().createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT 1 / (n - 300000), repeat(n::text, 40) FROM generate_series(1, 300000) AS s(n)")) {
            assertThat(Client.failureOf(() -> Client.drain(rows))).startsWith("22012");
            assertThat(Client.failureOf(rows::next)).startsWith("22012");
        }
    }

    @Test
    void losingASiteMidwayFailsTheQueryByName() throws Exception {
        CompletableFuture<String> failure = CompletableFuture.supplyAsync(() -> client.failure(SLOW));
        awaitBusy();
        federation.stop(3);
        try {
            assertThat(failure.get()).matches("(?s)(08006|53A02).*site3.*");
        } finally {
            federation.start(3);
        }
        assertThat(client.rows("SELECT count(*) FROM t")).containsExactly("50000");
    }

    @Test
    void aPlanMadeStaleElsewhereIsMadeAgainUnseen() throws SQLException {
        try (Client other = federation.connect(2)) {
            other.run("CREATE TABLE shifting (a INTEGER) AT site3", "INSERT INTO shifting VALUES (1)");
            assertThat(client.rows("SELECT * FROM shifting")).containsExactly("1");
            other.run(
                    "DROP TABLE shifting",
                    "CREATE TABLE shifting (a TEXT, b TEXT) AT site2",
                    "INSERT INTO shifting VALUES ('x', 'y')");
            assertThat(client.rows("SELECT * FROM shifting")).containsExactly("x|y");
            other.run("DROP TABLE shifting");
            assertThat(client.failure("SELECT * FROM shifting")).startsWith("42P01");
        }
    }

    private static void awaitBusy() throws SQLException {
        try (Client watcher = federation.connect(3)) {
            Eventually.holds(() -> assertThat(watcher.rows("SELECT site FROM agora.sites WHERE load > 0"))
                    .hasSize(3));
        }
    }
}
