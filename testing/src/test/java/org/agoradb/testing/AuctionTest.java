package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Budgets and prices, as a user and a site's owner see them. */
class AuctionTest {
    private static final String QUERY =
            "SELECT kind, sum(amount) FROM sale JOIN item ON sale.item = item.id GROUP BY kind ORDER BY kind";
    private static final List<String> ANSWER = List.of("0|250500", "1|250000");

    private static Federation federation;
    private Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3);
        try (Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE item (id INTEGER PRIMARY KEY, kind INTEGER) FRAGMENT BY HASH (id) INTO 3",
                    "CREATE TABLE sale (item INTEGER, amount INTEGER) FRAGMENT BY HASH (item) INTO 3",
                    "CREATE TABLE log (total BIGINT)",
                    "INSERT INTO item SELECT n, n % 2 FROM generate_series(1, 1000) AS s(n)",
                    "INSERT INTO sale SELECT n, n FROM generate_series(1, 1000) AS s(n)",
                    "ANALYZE");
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
    void restorePrices() throws Exception {
        for (int site = 1; site <= 3; site++) {
            federation.price(site, "");
        }
        Eventually.holds(() ->
                assertThat(bids()).allMatch(bid -> bid.get("cost") != null && Double.parseDouble(bid.get("cost")) < 1));
        client.close();
    }

    @Test
    void explainBidsNamesOneWinnerForEachTask() throws SQLException {
        List<Map<String, String>> bids = bids();
        assertThat(bids.get(0).keySet())
                .containsExactly("stride", "task", "site", "cost", "delay_ms", "expires_at", "won", "note");
        assertThat(bids.stream().filter(AuctionTest::won).map(bid -> bid.get("task")))
                .containsExactlyElementsOf(
                        bids.stream().map(bid -> bid.get("task")).distinct().toList());
        assertThat(bids)
                .filteredOn(bid -> bid.get("stride").equals("2"))
                .extracting(bid -> bid.get("site"))
                .containsExactly("site1", "site2", "site3");
    }

    @Test
    void raisingASitesPricesMovesJoinsAndAggregationAwayFromIt() throws Exception {
        client.run("SET budget = '100000@1min'");
        federation.price(2, "[rates]\ncpu_second = 0.1");
        Eventually.holds(() -> assertThat(workWonBy("site2")).anyMatch(task -> task.contains("join")));
        federation.price(2, "[rates]\ncpu_second = 1000");
        Eventually.holds(() -> assertThat(workWonBy("site2"))
                .isNotEmpty()
                .noneMatch(task -> task.contains("join") || task.contains("aggregate")));
        assertThat(client.rows(QUERY)).isEqualTo(ANSWER);
    }

    @Test
    void aTightBudgetBuysSpeedAndALooseOneBuysCheapness() throws Exception {
        federation.price(1, "[rates]\ncpu_second = 0\ngb_sent = 0\n[capacity]\nshare = 0.01");
        String query = "EXPLAIN ANALYZE SELECT count(*) FROM generate_series(1, 10)";
        client.run("SET protocol = bid", "SET budget = '100@1min'");
        Eventually.holds(() -> assertThat(client.records(query).get(0))
                .containsEntry("site", "site1")
                .matches(task -> Double.parseDouble(task.get("promised_ms")) > 50));
        client.run("SET budget = '100000000@0s, 0@1s'");
        Eventually.holds(() -> assertThat(client.records(query).get(0)).doesNotContainEntry("site", "site1"));
    }

    @Test
    void aRefusalTakesASiteOutOfTheAuctionWithItsReason() throws Exception {
        federation.price(3, "[[rule]]\nwhen = \"work != 'scan'\"\nrefuse = 'scans only'");
        Eventually.holds(() -> assertThat(bids())
                .filteredOn(bid -> "scans only".equals(bid.get("note")))
                .isNotEmpty()
                .allMatch(bid -> bid.get("site").equals("site3") && bid.get("cost") == null && !won(bid)));
        assertThat(client.rows(QUERY)).isEqualTo(ANSWER);
    }

    @Test
    void aHolderThatRefusesItsScanLeavesNoTaker() throws Exception {
        federation.price(
                2, "[[rule]]\nwhen = \"requester == 'guest' && 'public.sale' in tables\"\nrefuse = 'no guests'");
        try (Client guest = Client.of(federation.url(1) + "?user=guest")) {
            Eventually.holds(() ->
                    assertThat(guest.failure(QUERY)).startsWith("53A02").contains("public.sale", "site2: no guests"));
            assertThat(guest.records("EXPLAIN BIDS " + QUERY)).isNotEmpty().noneMatch(AuctionTest::won);
        }
        assertThat(client.rows(QUERY)).isEqualTo(ANSWER);
    }

    @Test
    void aBudgetThatNothingFitsIsRefusedBeforeAnyWorkRuns() throws SQLException {
        for (String budget : List.of("0.000001@1min", "1000@0.001ms")) {
            client.run("SET budget = '" + budget + "'");
            assertThat(client.failure("SELECT 1 / (amount - amount) FROM sale"))
                    .startsWith("53A01: no plan fits the budget");
            assertThat(client.failure("INSERT INTO log SELECT sum(amount) FROM sale"))
                    .startsWith("53A01");
            assertThat(bids()).isNotEmpty().noneMatch(AuctionTest::won);
        }
        client.run("RESET budget");
        assertThat(client.rows("SELECT count(*) FROM log")).containsExactly("0");
    }

    @Test
    void explainAnalyzeReportsEveryTask() throws SQLException {
        List<Map<String, String>> tasks = client.records("EXPLAIN ANALYZE " + QUERY);
        tasks.forEach(task -> assertThat(task.remove("fired")).isNull());
        assertThat(tasks)
                .hasSize(4)
                .allSatisfy(task -> assertThat(task).doesNotContainValue(null).containsEntry("rows", "2"));
        assertThat(tasks.get(0).keySet()).contains("site", "promised_ms", "actual_ms", "bytes_sent", "charge");
    }

    @Test
    void settingsAreCheckedShownAndReset() throws SQLException {
        try (Client opened = Client.of(federation.url(2) + "?budget=10@1s")) {
            opened.run("SET budget = '10@1s,2@30s'");
            assertThat(opened.rows("SHOW budget")).containsExactly("10@1s, 2@30s");
            assertThat(opened.failure("SET budget = '1@1s, 2@2s'"))
                    .startsWith("22023")
                    .contains("cannot be worth more");
            assertThat(opened.failure("SET budgte = '1@1s'"))
                    .startsWith("42704")
                    .contains("\"budget\"");
            opened.run("RESET budget");
            assertThat(opened.rows("SHOW budget")).containsExactly("10@1s");
        }
        assertThat(Client.failureOf(() -> Client.of(federation.url(2) + "?budget=lots")))
                .startsWith("22023");
    }

    @Test
    void systemTablesShowSitesAndFragments() throws SQLException {
        assertThat(client.rows("SELECT site, address, state FROM agora.sites ORDER BY site"))
                .containsExactlyElementsOf(IntStream.of(1, 2, 3)
                        .mapToObj(site -> "site" + site + "|" + federation.address(site) + "|up")
                        .toList());
        assertThat(
                        client.rows(
                                "SELECT count(DISTINCT site), max(fragment_id), sum(row_count), min(role) FROM agora.fragments WHERE table_name = 'sale'"))
                .containsExactly("3|3|1000|owner");
    }

    private List<Map<String, String>> bids() throws SQLException {
        return client.records("EXPLAIN BIDS " + QUERY);
    }

    private List<String> workWonBy(String site) throws SQLException {
        return bids().stream()
                .filter(bid -> won(bid) && bid.get("site").equals(site))
                .map(bid -> bid.get("task"))
                .toList();
    }

    private static boolean won(Map<String, String> bid) {
        return bid.get("won").equals("true");
    }
}
