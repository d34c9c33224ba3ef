package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SystemTablesTest {
    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
        client = federation.connect(1);
        client.run(
                "CREATE TABLE t (k INTEGER) FRAGMENT BY HASH (k) INTO 2",
                "INSERT INTO t SELECT n FROM generate_series(1, 100) AS s(n)",
                "CREATE TABLE one AT site2 AS SELECT 1::bigint AS k",
                "CREATE TABLE \"a_%é\" (\"K\" CHAR(3), \"k%\" DECIMAL(5, 2) NOT NULL, k_ TIMESTAMP DEFAULT now())");
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.close();
    }

    @Test
    void aQueryIsListedWhileItRunsAndOnceWhenItHasEnded() throws Exception {
        String listed =
                "SELECT state, paid IS NULL, t.site, t.work, reported_ms FROM agora.queries JOIN agora.tasks t USING (query_id) WHERE statement LIKE 'SELECT count(*) FROM one,%'";
        try (Hog unused = new Hog(federation.url(1), "one")) {
            Eventually.holds(() -> assertThat(client.rows(listed))
                    .singleElement()
                    .asString()
                    .matches("running\\|true\\|site2\\|\\w+ of public.one\\|null"));
        }
        Eventually.holds(() -> assertThat(client.rows(listed))
                .singleElement()
                .asString()
                .matches("(cancelled|failed)\\|false\\|site2.*"));
    }

    @Test
    void anAuctionLeavesItsTasksInOrderAndItsFrontier() throws Exception {
        try (Client buyer = Client.of(federation.url(1) + "?protocol=bid&budget=10@10s&selection=pareto")) {
            buyer.rows("SELECT sum(k) FROM t");
            String own = " WHERE query_id = '"
                    + buyer.records("SHOW last_query").get(0).get("query_id") + "'";

            assertThat(client.rows(
                            "SELECT stride, count(*), bool_and(awarded_ms = 0 AND reported_ms >= actual_ms) FROM agora.tasks"
                                    + own + " GROUP BY 1 ORDER BY 1"))
                    .containsExactly("1|2|true", "2|1|true");
            assertThat(client.rows("SELECT delay_ms FROM agora.frontier" + own))
                    .containsAll(client.rows("SELECT promised_ms FROM agora.queries" + own));
        }
    }

    @Test
    void aRefusedQueryKeepsItsSqlstateAndWhatWasOnOffer() throws Exception {
        try (Client miser = Client.of(federation.url(2) + "?budget=0@1s&user=miser")) {
            assertThat(miser.failure("SELECT max(k) FROM t")).startsWith("53A01");

            assertThat(
                            client.rows(
                                    "SELECT DISTINCT state, sqlstate, f.cost > 0 FROM agora.queries JOIN agora.frontier f USING (query_id) WHERE requester = 'miser'"))
                    .containsExactly("refused|53A01|true");
        }
    }

    @Test
    void eachSiteTellsOfItsLinks() {
        Eventually.holds(
                () -> assertThat(client.rows("SELECT site, peer, round_trip_ms > 0 FROM agora.links ORDER BY 1"))
                        .containsExactly("site1|site2|true", "site2|site1|true"));
    }

    @Test
    void aPlainLookAtASystemTableBuysNothing() throws Exception {
        try (Client onlooker = Client.of(federation.url(1) + "?budget=0@1ms&user=onlooker")) {
            assertThat(onlooker.rows(
                            "SELECT site FROM agora.sites WHERE state IN ('up', 'down') ORDER BY site DESC LIMIT 1"))
                    .containsExactly("site2");
            assertThat(client.rows("SELECT * FROM agora.queries WHERE requester = 'onlooker'"))
                    .isEmpty();
        }
    }

    /** A plan that bids may choose is never sifted, so the second answer is the executor's. */
    @Test
    void theHomeSiteSiftsASystemTableAsTheExecutorWould() throws Exception {
        Random random = new Random(1);
        List<String> conditions = List.of(
                "table_name LIKE 'a\\_%'",
                "table_name LIKE 'a_%é'",
                "table_name NOT LIKE 'o%'",
                "table_name LIKE 'one'",
                "column_name LIKE 'k!%' ESCAPE '!'",
                "column_name LIKE '_'",
                "column_name ILIKE 'K%'",
                "column_name LIKE NULL",
                "numeric_scale > 0",
                "numeric_scale NOT IN (0, NULL)",
                "column_default IS NULL",
                "column_name > 'K'",
                "ordinal_position % 2 = 1",
                "coalesce(numeric_precision, 0) < 33",
                "upper(column_name) = 'K'");
        List<String> keys = List.of(
                "numeric_scale", "numeric_scale DESC", "column_default NULLS FIRST", "length(column_name) DESC");
        try (Client executed = Client.of(federation.url(1) + "?planning=market")) {
            for (int trial = 0; trial < 60; trial++) {
                String sql =
                        "SELECT table_name, column_name, numeric_scale + 1, data_type::char(4) FROM information_schema.columns WHERE table_schema = 'public' AND (%s %s %s) ORDER BY %s, 1, 2 LIMIT %d OFFSET %d"
                                .formatted(
                                        conditions.get(random.nextInt(conditions.size())),
                                        random.nextBoolean() ? "AND" : "OR",
                                        conditions.get(random.nextInt(conditions.size())),
                                        keys.get(random.nextInt(keys.size())),
                                        1 + random.nextInt(5),
                                        random.nextInt(2));
                assertThat(client.rows(sql)).as(sql).isEqualTo(executed.rows(sql));
            }
        }
        assertThat(client.failure("SELECT 1 / (ordinal_position - 1) FROM information_schema.columns"))
                .startsWith("22012");
    }
}
