package org.agoradb.testing;

import static org.agoradb.testing.StreamsTest.insert;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Who hosts a continuous query, at what price, and with whose leave. */
@Tag("thorough")
class HostingTest {
    private static final String STATUS = "SELECT state, host, price_per_hour FROM agora.continuous_queries";
    private static final String RUNNING_TOTAL =
            "SELECT sum(n) OVER (ORDER BY ts ROWS UNBOUNDED PRECEDING) AS total FROM s";

    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(
                3,
                site -> "[[rule]]\nwhen = \"work == 'stream'\"\nmultiply = '" + (4 - site) + ".0'\n",
                "[streams]\ncapacity = 4\n");
        client = federation.connect(1);
        client.run("CREATE USER ann");
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.close();
    }

    @BeforeEach
    void createStream() throws SQLException {
        client.run(
                "CREATE SCHEMA h",
                "SET schema = h",
                "CREATE STREAM s (ts TIMESTAMP, n INT, secret TEXT) ORDERED BY ts");
    }

    @AfterEach
    void dropAll() throws SQLException {
        client.run("RESET schema", "DROP SCHEMA h CASCADE");
    }

    @Test
    void theCheapestHostIsPaidAndPassesTheQueryOnWhenItHasNoRoom() throws Exception {
        client.run("CREATE CONTINUOUS QUERY q INTO totals AS " + RUNNING_TOTAL, insert("s", "1, 1, ''", "2, 2, ''"));
        client.awaitRows("SELECT * FROM totals", "1", "3");
        client.awaitRows(STATUS, "running|site3|360.000000");

        federation.configure(3, text -> text.replace("capacity = 4", "capacity = 0"));
        try {
            client.awaitRows(STATUS, "running|site2|720.000000");
        } finally {
            federation.configure(3, text -> text.replace("capacity = 0", "capacity = 4"));
        }
        client.run(insert("s", "3, 3, ''"));
        client.awaitRows("SELECT * FROM totals", "1", "3", "6");
        client.awaitRows(
                "SELECT DISTINCT payer, payee FROM agora.ledger WHERE site = 'site1' AND payee = 'site3' AND reason = 'hosting h.q' AND amount > 0",
                "site1|site3");
    }

    @Test
    void aQueryWaitsWhileEveryHostIsOverItsBudget() throws SQLException {
        client.run("CREATE CONTINUOUS QUERY q INTO totals BUDGET 359 PER HOUR AS " + RUNNING_TOTAL);
        Eventually.holds(() -> assertThat(client.rows("SELECT state, host, message FROM agora.continuous_queries"))
                .singleElement()
                .asString()
                .startsWith("waiting|null|53A01")
                .contains("the cheapest host"));
    }

    @Test
    void aRestrictedStreamIsHostedOnlyWhereItMayBe() throws SQLException {
        client.run("ALTER STREAM s RESTRICT TO (site1)", "CREATE CONTINUOUS QUERY q INTO totals AS " + RUNNING_TOTAL);
        client.awaitRows("SELECT state, host FROM agora.continuous_queries", "running|site1");
        assertThat(Client.failureOf(() -> new Watcher(federation.url(2), "SELECT STREAM n FROM h.s").close()))
                .startsWith("42501");
    }

    @Test
    void grantsHoldForProducersAndReadersAndARevocationEndsAQuery() throws SQLException {
        String url = federation.url(1) + "/h?user=ann";
        client.run("GRANT USAGE, CREATE ON SCHEMA h TO ann", "GRANT SELECT (ts, n) ON s TO ann");
        try (Client ann = Client.of(url);
                Watcher watcher = new Watcher(url, "SELECT STREAM n FROM s")) {
            for (String sql : List.of(
                    insert("s", "1, 1, 'x'"),
                    "SELECT STREAM secret FROM s",
                    "SELECT secret FROM TABLE(LATE(TABLE s))",
                    "CREATE CONTINUOUS QUERY q INTO loot AS SELECT secret FROM s",
                    "DROP STREAM s")) {
                assertThat(ann.failure(sql)).as(sql).startsWith("42501");
            }
            ann.run("CREATE CONTINUOUS QUERY q INTO totals AS " + RUNNING_TOTAL);
            client.run(insert("s", "2, 2, 'x'", "1, 1, 'y'"));
            assertThat(watcher.take(2)).containsExactly("2", "1");
            Eventually.holds(() -> assertThat(ann.rows("SELECT event FROM TABLE(LATE(TABLE q))"))
                    .containsExactly("ts = '2026-01-01 00:00:01', n = '1'"));

            client.run("REVOKE SELECT ON s FROM ann");
            assertThat(Client.failureOf(() -> watcher.take(1))).startsWith("42501");
            client.awaitRows("SELECT state, left(message, 5) FROM agora.continuous_queries", "failed|42501");
        }
    }
}
