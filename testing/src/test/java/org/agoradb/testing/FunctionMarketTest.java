package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.agoradb.core.id.SiteId;
import org.agoradb.daemon.identity.Credentials;
import org.agoradb.proto.RoutineSpec;
import org.agoradb.proto.SignedCode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Who runs a function, who may have its module, and who is paid. Site1 publishes, site2 has the data, and site3 has none. */
class FunctionMarketTest {
    private static final String SUM = "999000";

    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws IOException, SQLException {
        federation = Federation.secure(3, site -> "", site -> "\n[functions]\n");
        client = federation.connect(1);
        client.run(
                "CREATE TABLE item AT site2 AS SELECT n::BIGINT AS id FROM generate_series(0, 999) n", "ANALYZE item");
    }

    @AfterEach
    void reset() throws IOException, SQLException {
        federation.wires.stopForging();
        client.run("RESET ALL", "ALTER TABLE item RESTRICT TO ALL");
        for (int site = 1; site <= 3; site++) {
            federation.price(site, "");
        }
    }

    @AfterAll
    static void stop() throws IOException, SQLException {
        client.close();
        federation.awaitIdle();
        federation.close();
    }

    private static String sum(String function) {
        return "SELECT sum(" + function + "(id)) FROM item";
    }

    private static List<Map<String, String>> bids(String query) throws SQLException {
        return client.records("EXPLAIN BIDS " + query);
    }

    /** The site that wins the last task, which calls the function. */
    private static String runner(String query) throws SQLException {
        return bids(query).stream()
                .filter(bid -> "true".equals(bid.get("won")))
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .get("site");
    }

    private static List<String> refusals(String query) throws SQLException {
        return bids(query).stream()
                .filter(bid -> bid.get("cost") == null)
                .map(bid -> bid.get("site") + ": " + bid.get("note"))
                .distinct()
                .toList();
    }

    private static void accept(int site, String line) throws IOException {
        federation.configure(site, text -> text.replaceFirst("(?s)\n\\[functions]\n.*", "\n[functions]\n" + line));
    }

    @Test
    void siteWithNoDataWinsOnPriceWithinBothRestrictions() throws IOException, SQLException {
        client.run(Wat.times("open", 2), Wat.times("guarded", 2) + " RESTRICT TO (site2)", "SET budget = '1000@1min'");
        federation.price(1, "[rates]\ncpu_second = 100");
        federation.price(2, "[rates]\ncpu_second = 1000");
        Eventually.holds(() ->
                assertThat(List.of(runner(sum("open")), runner(sum("guarded")))).containsExactly("site3", "site1"));
        assertThat(refusals(sum("guarded")))
                .containsExactly("site3: site1 does not trust it with function public.guarded");
        assertThat(client.rows(sum("open"))).containsExactly(SUM);
        assertThat(client.rows(sum("guarded"))).containsExactly(SUM);

        client.run("ALTER TABLE item RESTRICT TO (site1, site2)");
        assertThat(runner(sum("open"))).isEqualTo("site1");
    }

    @Test
    void workGoesToSiteWhosePolicyAcceptsIt() throws IOException, SQLException {
        client.run(Wat.times("picky", 2));
        String query = "SELECT picky(id) FROM item WHERE id < 10 AND picky(id) = 8";
        accept(1, "accept = []");
        accept(2, "accept = [\"site2\"]");
        try {
            Eventually.holds(() -> assertThat(refusals(query))
                    .containsExactlyInAnyOrder(
                            "site1: it does not accept functions from site1, such as public.picky",
                            "site2: it does not accept functions from site1, such as public.picky"));
            assertThat(runner(query)).isEqualTo("site3");
            assertThat(client.rows(query)).containsExactly("8");

            client.run("ALTER TABLE item RESTRICT TO (site2)");
            assertThat(client.failure(query)).startsWith("53A02").contains("does not accept functions");
        } finally {
            accept(1, "");
            accept(2, "");
            Eventually.holds(() -> assertThat(refusals(query)).noneMatch(refusal -> refusal.contains("accept")));
        }
    }

    @Test
    void publisherAdvertisesItsPriceAndIsPaidIt() throws SQLException {
        client.run(Wat.times("dear", 2) + " PRICE 3000 RESTRICT TO (site2)", "ALTER TABLE item RESTRICT TO (site2)");
        assertThat(bids(sum("dear")))
                .filteredOn(bid -> "true".equals(bid.get("won")))
                .singleElement()
                .satisfies(
                        bid -> assertThat(Double.parseDouble(bid.get("cost"))).isBetween(3.0, 3.1));
        assertThat(client.rows(sum("dear"))).containsExactly(SUM);
        Eventually.holds(() -> assertThat(
                        client.rows(
                                "SELECT site, payer, payee, amount FROM agora.ledger WHERE reason = 'function public.dear' ORDER BY site"))
                .containsExactly("site1|site2|site1|3.000000", "site2|site2|site1|3.000000"));

        assertThat(
                        client.rows(
                                "SELECT kind, signature, publisher, price, restricted_to FROM agora.functions WHERE function_name = 'dear'"))
                .containsExactly("scalar|(x bigint) RETURNS bigint|site1|3000.000000|site1, site2");
        String advertised =
                "SELECT site, price, attributes FROM agora.advertisements WHERE kind = 'function' AND name = 'public.dear'";
        try (Client elsewhere = federation.connect(3)) {
            Eventually.holds(() -> assertThat(elsewhere.rows(advertised))
                    .singleElement()
                    .asString()
                    .startsWith("site1|3000.000000|")
                    .contains("(x bigint) RETURNS bigint", "memory", "runs_at"));
            client.run("DROP FUNCTION dear");
            Eventually.holds(() -> assertThat(elsewhere.rows(advertised)).isEmpty());
        }
    }

    @Test
    void moduleOutlivesRestartsAndComesFromAnySiteThatHasIt() throws IOException, SQLException {
        try (Client publisher = federation.connect(3)) {
            publisher.run(Wat.times("lasting", 2), Wat.times("unfetched", 2));
        }
        client.run(
                "CREATE TABLE mine AT site1 AS SELECT 4 AS id",
                "ALTER TABLE mine RESTRICT TO (site1)",
                "ALTER TABLE item RESTRICT TO (site2)");
        assertThat(client.rows(sum("lasting"))).containsExactly(SUM);
        federation.stop(3);
        try {
            assertThat(client.rows("SELECT lasting(id) FROM mine")).containsExactly("8");
            assertThat(client.failure("SELECT unfetched(id) FROM mine"))
                    .startsWith("58P01")
                    .contains("site3");
        } finally {
            federation.start(3);
        }
        Eventually.holds(() -> assertThat(client.rows("SELECT site FROM agora.sites WHERE state = 'up'"))
                .hasSize(3));
        assertThat(client.rows("SELECT unfetched(id) FROM mine")).containsExactly("8");
    }

    @Test
    void moduleGoesOnlyToTrustedSitesAndMustBeTheOneThatWasSigned() throws SQLException {
        String body = Wat.body("(func (export \"f\") (param i64) (result i64) (local.get 0))") + ", 'f'";
        client.run(
                "CREATE FUNCTION secret(BIGINT) RETURNS BIGINT RESTRICT TO (site2)" + body,
                "CREATE FUNCTION twin(BIGINT) RETURNS BIGINT PRICE 1" + body,
                Wat.times("other", 2),
                "CREATE TABLE third AT site3 AS SELECT 1 AS id",
                "ALTER TABLE third RESTRICT TO (site3)",
                "ALTER TABLE item RESTRICT TO (site2)");
        List<RoutineSpec> asked = new CopyOnWriteArrayList<>();
        federation.wires.forge(2, request -> {
            if (request instanceof RoutineSpec routine) {
                asked.add(routine);
            }
            return request;
        });
        client.rows(sum("secret"));
        RoutineSpec secret = asked.get(0);

        askInstead(2, secret);
        assertThat(client.failure(sum("other"))).startsWith("58P01").contains("another digest");
        assertThat(client.failure(sum("twin"))).startsWith("58P01").contains("without a signature for this function");
        askInstead(3, secret);
        assertThat(client.failure("SELECT twin(id) FROM third")).contains("site1 does not trust the caller");
        askInstead(3, secret.toBuilder().clearTrusted().build());
        assertThat(client.failure("SELECT twin(id) FROM third")).contains("site1 does not have it");
    }

    @Test
    void moduleSignedByAnotherSiteThanItsPublisherIsRefused() throws SQLException {
        client.run(Wat.times("resealed", 2), "ALTER TABLE item RESTRICT TO (site2)");
        Credentials impostor = new Credentials(
                new SiteId("site3"), federation.folder(3).config().tls());
        federation.wires.forgeAnswers(
                2,
                answer -> answer instanceof SignedCode code
                        ? code.toBuilder()
                                .setSeal(impostor.sign(code.getSeal().getTerms()))
                                .build()
                        : answer);
        assertThat(client.failure(sum("resealed"))).startsWith("58P01").contains("signature of site1");

        federation.wires.stopForging();
        assertThat(client.rows(sum("resealed"))).containsExactly(SUM);
    }

    @Test
    void publisherForgetsModuleSomeTimeAfterItsFunctionIsDropped() throws IOException, SQLException {
        try (Federation two = Federation.of(2);
                Client own = two.connect(1)) {
            own.run(
                    Wat.times("gone", 2),
                    Wat.times("stays", 3),
                    "CREATE TABLE t AT site2 AS SELECT 1 AS id",
                    "ALTER TABLE t RESTRICT TO (site2)");
            List<RoutineSpec> asked = new CopyOnWriteArrayList<>();
            two.wires.forge(2, request -> {
                if (request instanceof RoutineSpec routine) {
                    asked.add(routine);
                    return asked.get(0);
                }
                return request;
            });
            own.run("SELECT gone(id) FROM t", "DROP FUNCTION gone");
            assertThat(own.failure("SELECT stays(id) FROM t")).contains("another digest");
            Eventually.holds(() -> {
                two.advanceClock(1, Duration.ofSeconds(30));
                two.advanceClock(2, Duration.ofSeconds(30));
                assertThat(own.failure("SELECT stays(id) FROM t")).contains("site1 does not have it");
            });
            two.wires.stopForging();
            assertThat(own.rows("SELECT stays(id) FROM t")).containsExactly("3");
        }
    }

    private static void askInstead(int site, RoutineSpec routine) {
        federation.wires.forge(site, request -> request instanceof RoutineSpec ? routine : request);
    }

    @Test
    void grantsDecideWhoMayCallAndChange() throws IOException, SQLException {
        client.run(
                "CREATE USER ann",
                Wat.times("granted", 2),
                "CREATE VIEW shown AS SELECT granted(2)",
                "GRANT SELECT ON shown TO ann");
        try (Client ann = Client.of(federation.url(2, "ann"))) {
            assertThat(ann.rows("SELECT granted(1), * FROM shown")).containsExactly("2|4");
            assertThat(ann.rows("SELECT sql FROM agora.definitions WHERE name = 'granted'"))
                    .containsExactly("null");
            client.run("REVOKE ALL ON FUNCTION granted(BIGINT) FROM public");
            for (String sql : List.of(
                    "SELECT granted(1), * FROM shown",
                    "SELECT * FROM shown",
                    Wat.times("granted", 3),
                    Wat.times("hers", 3),
                    "DROP FUNCTION granted CASCADE",
                    "GRANT EXECUTE ON FUNCTION granted TO ann")) {
                assertThat(ann.failure(sql)).as(sql).startsWith("42501");
            }
            client.run(
                    "CREATE TABLE plain AS SELECT 1 AS id",
                    "GRANT SELECT ON plain TO ann",
                    "CREATE MATERIALIZED VIEW derived AS SELECT granted(id) FROM plain");
            ann.run("SET max_staleness = '1min'", "SET protocol = 'bid'");
            assertThat(ann.rows("SELECT sum(id) FROM plain")).containsExactly("1");
            ann.run("RESET ALL");

            client.run("GRANT EXECUTE ON FUNCTION granted TO ann");
            assertThat(ann.rows("SELECT granted(1)")).containsExactly("2");
            client.run("ALTER FUNCTION granted OWNER TO ann");
            ann.run(Wat.times("granted", 3));
            assertThat(ann.rows("SELECT * FROM shown")).containsExactly("6");
        }
    }
}
