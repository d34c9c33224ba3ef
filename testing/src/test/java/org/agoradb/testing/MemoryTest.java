package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Sites with the least memory that a site can have, of which DuckDB gets about 107 MB and batches about 29 MB. */
class MemoryTest {
    /** Its rows come from both sites, so it waits on an exchange, on a delivery and in DuckDB at once. */
    private static final String ENDLESS = "SELECT n, k FROM t, generate_series(1, 100000000000) AS s(n)";

    /** It keeps some 70 MB that cannot be spilled while it gives rows. */
    private static final String LARGE_JOIN = """
            SELECT b.n, length(a.pad || b.n)
            FROM (SELECT n, repeat('x', 100) || n AS pad FROM generate_series(1, 450000) AS s(n)) a
            JOIN generate_series(1, 900000) AS b(n) ON a.n = b.n % 450000 + 1""";

    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2, site -> "", "memory = '512MB'");
        client = federation.connect(1);
        client.run(
                "CREATE TABLE t (k INTEGER) FRAGMENT BY HASH (k) INTO 2",
                "INSERT INTO t SELECT generate_series(1, 1000)");
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.awaitIdle();
        federation.close();
    }

    /** A client hears that its query has ended before the tasks have given their memory back. */
    @AfterEach
    void awaitIdle() throws SQLException {
        federation.awaitIdle();
    }

    @Test
    void aJoinLargerThanMemorySpills() throws SQLException {
        assertThat(client.rows("""
                WITH wide AS (SELECT k * 350 + n AS id, repeat('x', 400) || n AS pad FROM t, generate_series(1, 350) AS s(n))
                SELECT count(*) FROM wide a JOIN wide b ON a.id = b.id + 350 AND a.pad >= b.pad""")).containsExactly("349650");
    }

    @Test
    void aSortLargerThanMemorySpillsAndItsRowsStream() throws SQLException {
        try (Statement statement = client.connection().createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT k * 450 + n AS id, repeat('x', 250) || n FROM t, generate_series(1, 450) AS s(n) ORDER BY id DESC")) {
            for (int id = 450_450; id > 450; id--) {
                assertThat(rows.next() && rows.getInt(1) == id).isTrue();
            }
            assertThat(rows.next()).isFalse();
        }
    }

    @Test
    void wideRowsStreamInSmallerBatches() throws SQLException {
        try (Statement statement = client.connection().createStatement()) {
            assertThat(Client.drain(statement.executeQuery(
                            "SELECT repeat('x', 2000) || n FROM generate_series(1, 40000) AS s(n)")))
                    .isEqualTo(40_000);
        }
    }

    @Test
    void batchesThatDoNotFitTogetherTakeTurns() throws Exception {
        client.run("CREATE TABLE loaded (v TEXT) AT site2");
        Callable<Integer> load = () -> {
            try (Client own = federation.connect(1);
                    PreparedStatement insert = own.connection().prepareStatement("INSERT INTO loaded VALUES (?)")) {
                insert.setString(1, "x".repeat(2500));
                for (int row = 0; row < 2000; row++) {
                    insert.addBatch();
                }
                return insert.executeBatch().length;
            }
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            assertThat(threads.invokeAll(Collections.nCopies(10, load)).stream().map(Futures::getUnchecked))
                    .containsOnly(2000);
        } finally {
            threads.shutdown();
        }
        client.run("DROP TABLE loaded");
    }

    @Test
    void whatCannotSpillFailsAsOutOfMemoryAndTheSiteGoesOn() throws SQLException {
        assertThat(
                        client.failure(
                                "SELECT length(string_agg(repeat('x', 1000) || n, '')) FROM generate_series(1, 1000000) AS s(n)"))
                .startsWith("53200")
                .contains("site.toml");
        assertThat(client.failure("SELECT repeat('x', 400000) || k FROM t")).startsWith("53200");
        awaitIdle();
        assertThat(client.rows("SELECT count(*) FROM t")).containsExactly("1000");
    }

    @Test
    void anUnreadJoinGivesItsMemoryBackAndKeepsItsRows() throws SQLException {
        try (Statement statement = client.connection().createStatement();
                ResultSet unread = statement.executeQuery(LARGE_JOIN);
                Statement other = client.connection().createStatement()) {
            assertThat(Client.drain(other.executeQuery(LARGE_JOIN))).isEqualTo(900_000);
            assertThat(Client.drain(unread)).isEqualTo(900_000);
        }
    }

    @Test
    void unreadResultsHoldNobodyBackAndTheOldestGoWhenThereAreTooMany() throws Exception {
        try (Client idle = federation.connect(1)) {
            List<ResultSet> unread = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                unread.add(idle.connection().createStatement().executeQuery(ENDLESS));
                assertThat(Client.drain(idle.connection()
                                .createStatement()
                                .executeQuery("SELECT n, k FROM t, generate_series(1, 200) AS s(n)")))
                        .isEqualTo(200_000);
            }
            Eventually.holds(() -> assertThat(client.rows(
                            "SELECT 1 FROM agora.queries WHERE sqlstate = '53200' AND statement = '" + ENDLESS + "'"))
                    .hasSize(4));
            assertThat(Client.failureOf(() -> Client.drain(unread.get(0)))).startsWith("53200");
            for (int row = 0; row < 300_000; row++) {
                assertThat(unread.get(5).next()).isTrue();
            }
        }
    }
}
