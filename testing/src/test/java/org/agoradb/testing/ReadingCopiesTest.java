package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which holder a query reads, and at which snapshot, when fragments have copies or restrictions. */
class ReadingCopiesTest {
    private static Federation federation;
    private Client client;

    /** Site 2 refuses the user far, as if it were too dear. */
    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(
                3, site -> site == 2 ? "[[rule]]\nwhen = \"requester == 'far'\"\nrefuse = 'too far'" : "");
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        client = federation.connect(1);
    }

    @AfterEach
    void disconnect() throws SQLException {
        client.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"bid", "order"})
    void aLaggingCopyCatchesUpForAFreshReadAndDatesTheWholeOfAStaleOne(String protocol) throws SQLException {
        String both = "SELECT (SELECT sum(n) FROM debit_%1$s), (SELECT sum(n) FROM credit_%1$s)".formatted(protocol);
        client.run(
                "CREATE TABLE debit_" + protocol + " (n INTEGER) AT site2",
                "CREATE TABLE credit_" + protocol + " (n INTEGER) AT site3");
        post(protocol, 1);
        client.run("ALTER TABLE debit_" + protocol + " COPY FRAGMENT 1 TO site1 REFRESH EVERY '1h'");
        try (Client far = Client.of(federation.url(1) + "?user=far&protocol=" + protocol)) {
            far.run("SET max_staleness = '10min'");
            Eventually.holds(() -> assertThat(far.records("EXPLAIN BIDS " + both))
                    .anyMatch(bid -> String.valueOf(bid.get("note")).startsWith("as of")));
            assertThat(far.rows(both)).containsExactly("-1|1");
            post(protocol, 10);
            assertThat(far.rows(both)).containsExactly("-1|1");
            far.run("RESET max_staleness");
            assertThat(far.rows(both)).containsExactly("-11|11");
            post(protocol, 100);
            assertThat(far.rows(both)).containsExactly("-111|111");
            assertThat(far.failure("UPDATE debit_" + protocol + " SET n = 0")).startsWith("53A02");
            far.run("SET max_staleness = '10min'");
            far.rows(both);
            post(protocol, 1000);
            client.run("ALTER TABLE debit_" + protocol + " MOVE FRAGMENT 1 TO site1");
            assertThat(far.rows(both)).containsExactly("-1111|1111");
        }
    }

    @Test
    void readsGoOnFromCopiesWhileTheOwnerIsDown() throws Exception {
        client.run(
                "CREATE TABLE kept (k INTEGER) FRAGMENT BY HASH (k) INTO 2 AT (site2)",
                "CREATE TABLE dated (k INTEGER) AT site2",
                "INSERT INTO kept SELECT n FROM generate_series(1, 100) AS s(n)",
                "INSERT INTO dated VALUES (7)",
                "ALTER TABLE kept COPY FRAGMENT 1 TO site1",
                "ALTER TABLE kept COPY FRAGMENT 2 TO site3",
                "ALTER TABLE dated COPY FRAGMENT 1 TO site3 REFRESH EVERY '100ms'",
                "SET max_staleness = '1h'");
        Eventually.holds(() -> assertThat(client.records("EXPLAIN BIDS TABLE dated"))
                .anyMatch(bid -> String.valueOf(bid.get("note")).startsWith("as of")));
        federation.stop(2);
        try {
            assertThat(client.rows("SELECT k FROM dated")).containsExactly("7");
            client.run("SET max_staleness = '1ms'");
            assertThat(client.failure("SELECT k FROM dated"))
                    .startsWith("53A02")
                    .contains("max_staleness", "PROMOTE COPY");
            client.run("RESET max_staleness");
            assertThat(client.rows("SELECT count(*) FROM kept a JOIN kept b USING (k)"))
                    .containsExactly("100");
            client.run("BEGIN");
            assertThat(client.rows("SELECT sum(k) FROM kept")).containsExactly("5050");
            client.run("COMMIT");
        } finally {
            federation.start(2);
        }
    }

    @Test
    void noTaskTakesARestrictedTablesRowsToAnotherSite() throws SQLException {
        client.run(
                "CREATE TABLE secret (k INTEGER) AT site3",
                "CREATE TABLE other (k INTEGER) AT site2",
                "CREATE TABLE open (k INTEGER) FRAGMENT BY HASH (k) INTO 3",
                "INSERT INTO secret VALUES (1), (2)",
                "INSERT INTO open SELECT n FROM generate_series(1, 3000) AS s(n)",
                "ALTER TABLE secret RESTRICT TO (site3)",
                "ALTER TABLE other RESTRICT TO (site2)");
        for (String protocol : List.of("bid", "order")) {
            client.run("SET protocol = " + protocol);
            String join = "SELECT count(*) FROM open JOIN secret USING (k)";
            assertThat(client.rows(join)).containsExactly("2");
            assertThat(client.records("EXPLAIN ANALYZE " + join))
                    .filteredOn(task -> !task.get("site").equals("site3"))
                    .isNotEmpty()
                    .allMatch(task -> task.get("task").matches("\\d+ scan open\\[\\d]"));
            assertThat(client.failure("SELECT * FROM secret JOIN other USING (k)"))
                    .startsWith("53A02")
                    .contains("may see");
        }
        assertThat(client.failure("CREATE TABLE leak AS SELECT * FROM secret")).startsWith("42501");
        assertThat(client.failure("INSERT INTO open SELECT * FROM secret")).startsWith("42501");
        client.run("INSERT INTO secret SELECT k FROM open WHERE k = 3");
        assertThat(client.failure("CREATE MATERIALIZED VIEW leak AS SELECT * FROM secret"))
                .contains("restricted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"HASH (k) INTO 3", "RANGE (k) SPLIT AT (10000, 20000)"})
    void tablesSplitDifferentlyShipOnlyTheRangesThatDoNotLieTogether(String layout) throws SQLException {
        String join = "SELECT count(*), count(b.k), sum(a.k - b.v) FROM a LEFT JOIN b ON a.k = b.k";
        client.run(
                "DROP TABLE IF EXISTS a, b",
                "CREATE TABLE a FRAGMENT BY " + layout
                        + " AS SELECT nullif(n, 5) AS k FROM generate_series(1, 30000) AS s(n)",
                "CREATE TABLE b FRAGMENT BY " + layout
                        + " AS SELECT n AS k, n AS v FROM generate_series(1, 30000) AS s(n)",
                "ALTER TABLE a SPLIT FRAGMENT 2",
                "ANALYZE a, b");
        assertThat(client.rows("EXPLAIN " + join))
                .noneMatch(line -> line.contains("Repartition") || line.contains("Broadcast"));
        assertThat(client.rows(join)).containsExactly("30000|29999|0");
        client.run("ALTER TABLE a MOVE FRAGMENT 4 TO site3");
        assertThat(client.rows(join)).containsExactly("30000|29999|0");
        assertThat(client.records("EXPLAIN ANALYZE " + join))
                .filteredOn(task -> task.get("stride").equals("1")
                        && !task.get("bytes_sent").equals("0"))
                .hasSize(1);
    }

    private void post(String suffix, int amount) throws SQLException {
        client.run(
                "BEGIN",
                "INSERT INTO debit_" + suffix + " VALUES (" + -amount + ")",
                "INSERT INTO credit_" + suffix + " VALUES (" + amount + ")",
                "COMMIT");
    }
}
