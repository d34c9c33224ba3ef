package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The ways to buy besides a plain auction: orders, the frontier, contractors, and join orders chosen by bids. */
class ProtocolsTest {
    private static final String SUM = "SELECT sum(amount) FROM sale";
    private static final String ANYWHERE = "SELECT count(*) FROM generate_series(1, 10)";
    private static final String JOIN =
            "SELECT count(*) FROM sale JOIN item ON sale.item = item.id JOIN maker ON item.maker = maker.id WHERE maker.id < 2";

    /** Each test is another user, for whom the sites have rules of their own. */
    private static final List<String> POLICIES = List.of("""
            [[rule]]
            when = "requester in ['chain', 'forwarded']"
            refuse = "not at home"
            [[rule]]
            when = "requester == 'planner' && work == 'scan'"
            multiply = 1000
            [[rule]]
            when = "requester == 'thrifty'"
            multiply = 1000
            """, """
            [subcontract]
            margin = 0.5
            [[rule]]
            when = "requester in ['chain', 'forwarded']"
            refuse = "only resells"
            [[rule]]
            when = "requester == 'planner' && work == 'join'"
            multiply = 100
            """, """
            [subcontract]
            margin = 0.5
            [[rule]]
            when = "requester == 'chain' || (requester == 'forwarded' && buyer == 'site1')"
            refuse = "only resells"
            """, """
            [[rule]]
            when = "requester == 'chain' && buyer != 'site3' || (requester == 'forwarded' && buyer == 'site1')"
            refuse = "sells only through a contractor"
            [[rule]]
            when = "requester == 'gouged'"
            multiply = 1e6
            """);

    private static Federation federation;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(4, site -> POLICIES.get(site - 1));
        try (Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE sale (item INTEGER, amount INTEGER) AT site1",
                    "CREATE TABLE item (id INTEGER PRIMARY KEY, maker INTEGER) AT site2",
                    "CREATE TABLE maker (id INTEGER PRIMARY KEY) AT site3",
                    "CREATE TABLE counter (id INTEGER PRIMARY KEY, n INTEGER) AT site4",
                    "CREATE TABLE spread (n INTEGER) FRAGMENT BY HASH (n) INTO 4",
                    "INSERT INTO sale SELECT n % 200, 1 FROM generate_series(1, 4000) AS s(n)",
                    "INSERT INTO item SELECT n, n % 10 FROM generate_series(0, 199) AS s(n)",
                    "INSERT INTO maker SELECT n FROM generate_series(0, 9) AS s(n)",
                    "INSERT INTO spread SELECT n FROM generate_series(1, 100) AS s(n)",
                    "INSERT INTO counter VALUES (1, 0), (2, 0)",
                    "ANALYZE");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    @Test
    void autoOrdersWorkThatOnlyOneSiteCanDoAndAuctionsWhatIsNew() throws SQLException {
        try (Client client = as("auto")) {
            assertThat(protocol(client, "SELECT id FROM maker WHERE id = 3")).isEqualTo("order");
            assertThat(protocol(client, "SELECT max(n) FROM spread")).isEqualTo("bid");
            Eventually.holds(() ->
                    assertThat(protocol(client, "SELECT max(n) FROM spread")).isEqualTo("order"));
            client.run("SET protocol = bid");
            assertThat(protocol(client, "SELECT id FROM maker WHERE id = 3")).isEqualTo("bid");
            assertThat(client.failure("SET protocol = post"))
                    .startsWith("22023")
                    .contains("auto, bid, order");
        }
    }

    @Test
    void aResultCountsAsSentOnlyIfItLeavesItsSite() throws SQLException {
        try (Client client = as("counting")) {
            assertThat(client.records("EXPLAIN ANALYZE TABLE sale").get(0)).containsEntry("bytes_sent", "0");
            assertThat(Long.parseLong(
                            client.records("EXPLAIN ANALYZE TABLE item").get(0).get("bytes_sent")))
                    .isGreaterThan(200 * 2);
        }
    }

    @Test
    void anOrderNeverCostsMoreThanTheBudget() throws SQLException {
        try (Client client = as("gouged&protocol=order&budget=1@1min")) {
            assertThat(client.failure("SELECT n FROM counter"))
                    .startsWith("53A01")
                    .contains("EXPLAIN FRONTIER");
            assertThat(protocol(client, SUM)).isEqualTo("order");
        }
    }

    @Test
    void anOrderSeesACommitMadeThroughASiteWhoseClockIsAhead() throws Exception {
        try (Client reader = as("reader&protocol=order");
                Client writer = federation.connect(4)) {
            for (int round = 1; round <= 10; round++) {
                federation.advanceClock(4, Duration.ofSeconds(10));
                writer.run("UPDATE counter SET n = n + 1 WHERE id = 1");
                assertThat(reader.rows("SELECT n FROM counter WHERE id = 1")).containsExactly(String.valueOf(round));
                federation.advanceClock(4, Duration.ofSeconds(10));
                writer.run("UPDATE counter SET n = n + 1 WHERE id = 2");
                reader.run(
                        "UPDATE counter SET n = -n WHERE id = 2 AND n = 1",
                        "UPDATE counter SET n = n + 1 WHERE id = 2");
                assertThat(writer.rows("SELECT n FROM counter WHERE id = 2")).containsExactly("0");
            }
        }
    }

    @Test
    void aContractorForwardsAnOrderThatItWillNotRun() throws Exception {
        try (Client client = as("forwarded&protocol=order")) {
            Eventually.holds(() -> assertThat(
                            client.records("EXPLAIN ANALYZE " + ANYWHERE).get(0))
                    .containsEntry("rows", "1")
                    .containsEntry("protocol", "order")
                    .matches(task -> task.get("chain").contains(" > ")));
        }
    }

    @Test
    void contractorsResellAlongChainsThatAreBoundedAndHaveNoCycle() throws Exception {
        try (Client client = as("chain&protocol=bid&budget=100@1min")) {
            String query = "SELECT count(*) FROM counter";
            Eventually.holds(() -> assertThat(client.records("EXPLAIN BIDS " + query))
                    .filteredOn(
                            bid -> bid.get("cost") != null && bid.get("task").startsWith("1 "))
                    .extracting(bid -> bid.get("note").replaceFirst("; often late.*", ""))
                    .containsExactly("subcontracted: site2 > site3 > site4", "subcontracted: site3 > site4"));
            assertThat(client.records("EXPLAIN ANALYZE " + query))
                    .allSatisfy(task ->
                            assertThat(task).containsEntry("site", "site4").containsEntry("chain", "site3 > site4"));
            assertThat(client.rows(query)).containsExactly("2");
            Eventually.holds(() -> assertThat(client.rows(
                            "SELECT DISTINCT payer, payee FROM agora.ledger WHERE site = 'site4' AND payer = 'site3'"))
                    .containsExactly("site3|site4"));
            assertThat(client.rows("SELECT n FROM generate_series(1, 100000) AS s(n)"))
                    .hasSize(100_000);
            assertThat(client.failure("SELECT 1 / (id - 1) FROM counter")).startsWith("22012");
        }
    }

    @Test
    void theFrontierFallsInCostAsItRisesInDelayAndParetoBuysItsCheapEnd() throws SQLException {
        try (Client client = as("thrifty&selection=pareto&budget=100000@1h")) {
            List<Map<String, String>> frontier = client.records("EXPLAIN FRONTIER " + JOIN);
            assertThat(frontier.get(0).keySet()).containsExactly("cost", "delay_ms");
            assertThat(frontier)
                    .extracting(deal -> new BigDecimal(deal.get("delay_ms")))
                    .isSorted();
            assertThat(frontier)
                    .extracting(deal -> new BigDecimal(deal.get("cost")).negate())
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(client.records("EXPLAIN ANALYZE " + ANYWHERE).get(0)).doesNotContainEntry("site", "site1");
            assertThat(client.rows(JOIN)).containsExactly("800");
        }
    }

    @Test
    void bidsChooseAJoinOrderThatAvoidsTheSiteWhereJoinsAreDear() throws SQLException {
        try (Client client = as("planner&budget=1000@1min")) {
            assertThat(client.rows("EXPLAIN " + JOIN)).anyMatch(line -> line.contains("at site2: join"));
            client.run("SET planning = 'market'");
            assertThat(client.rows("EXPLAIN " + JOIN)).noneMatch(line -> line.contains("at site2: join"));
            assertThat(client.rows(JOIN)).containsExactly("800");
        }
    }

    private static Client as(String userAndSettings) throws SQLException {
        return Client.of(federation.url(1) + "?user=" + userAndSettings);
    }

    private static String protocol(Client client, String query) throws SQLException {
        return client.records("EXPLAIN ANALYZE " + query).get(0).get("protocol");
    }
}
