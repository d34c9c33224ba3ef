package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.agoradb.cli.Drain;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sites 1 and 2 trade. Site 3 has no {@code [market]}. */
@Tag("thorough")
class TradingTest {
    private static Federation federation;
    private static int quota = 1000;
    private final List<Client> clients = new ArrayList<>();

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        for (int site = 1; site <= 3; site++) {
            clients.add(federation.connect(site));
        }
    }

    @AfterEach
    void dropTables() throws SQLException {
        Eventually.holds(
                () -> assertThat(at(3).rows("SELECT * FROM agora.transactions")).isEmpty());
        at(3).run("DROP TABLE IF EXISTS t, kept, secret, cold");
        for (Client client : clients) {
            client.close();
        }
    }

    @Test
    void aFragmentFollowsItsDemandAndThenStays() throws Exception {
        trade("buy = 'fragments'", "buy = 'fragments'");
        create("t", "AT site1");
        List<String> before = trades();

        readUntil(2, "t", "site2 owner");
        for (long end = System.nanoTime() + 1_500_000_000L; System.nanoTime() < end; ) {
            read(2, "t");
        }
        assertThat(trades())
                .hasSize(before.size() + 1)
                .last()
                .asString()
                .startsWith("sale|t|site1|site2|site2 used it");

        readUntil(1, "t", "site1 owner");
        assertEverySaleIsPaidOnce();
    }

    @Test
    void aBidderBuysTheFragmentForATaskThatItsOwnerRefuses() throws Exception {
        trade("", "");
        federation.price(
                1,
                "[rates]\ngb_sent = 10000\n[market]\nhorizon = '1s'\n[[rule]]\nwhen = \"requester == 'guest'\"\nrefuse = 'no guests'");
        try (Client guest = Client.of(federation.url(1) + "?user=guest")) {
            Eventually.holds(
                    () -> assertThat(guest.rows("EXPLAIN BIDS SELECT 1")).anyMatch(bid -> bid.contains("no guests")));
        }
        create("t", "AT site1");
        List<String> count = at(1).rows("SELECT count(*) FROM t");
        List<String> before = trades();
        try (Client guest = Client.of(federation.url(1) + "?user=guest")) {
            Eventually.holds(() -> assertThat(guest.records("EXPLAIN BIDS SELECT count(*) FROM t"))
                    .anyMatch(bid -> bid.get("won").equals("true")
                            && String.valueOf(bid.get("note")).startsWith("would buy")));
            assertThat(List.of(1, 2, 3).parallelStream().map(unused -> guestsCount()))
                    .containsOnly(count);
            for (int query = 0; query < 100; query++) {
                assertThat(guest.rows("SELECT count(*) FROM t")).isEqualTo(count);
            }
        }
        assertThat(trades()).hasSize(before.size() + 1);
        assertThat(at(1).rows("SELECT count(*) FROM agora.queries WHERE requester = 'guest' AND cost > 0.1"))
                .containsExactly("1");
        assertThat(holders("t")).containsExactly("site2 owner");
        Eventually.holds(() -> assertThat(trades()).last().asString().contains("to run a task"));
    }

    @Test
    void aFragmentFollowsItsWriters() throws Exception {
        trade("", "");
        create("t", "AT site1");
        Eventually.holds(() -> {
            at(2).run(Collections.nCopies(5, "INSERT INTO t VALUES (0)").toArray(String[]::new));
            assertThat(holders("t")).containsExactly("site2 owner");
        });
    }

    @Test
    void nothingMovesFromOrToASiteWithoutAMarketNorPastARestriction() throws Exception {
        trade("", "");
        create("kept", "AT site3");
        create("secret", "AT site1");
        create("cold", "AT site1");
        create("t", "AT site1");
        at(1).run("ALTER TABLE secret RESTRICT TO (site1)");
        for (int sales = 0; sales < 2; sales++) {
            Eventually.holds(() -> {
                for (int i = 0; i < 5; i++) {
                    read(2, "kept");
                    read(2, "secret");
                    read(3, "cold");
                    read(2, "t");
                }
                assertThat(holders("t")).containsExactly("site2 owner");
            });
            at(1).run("ALTER TABLE t MOVE FRAGMENT 1 TO site1");
        }
        assertThat(holders("kept")).containsExactly("site3 owner");
        assertThat(holders("secret")).containsExactly("site1 owner");
        assertThat(holders("cold")).containsExactly("site1 owner");
    }

    @Test
    void aBoughtCopyPaysForUpdatesAndIsDroppedWhenIdleButAnOperatorsIsNot() throws Exception {
        trade("sell = 'copies'", "");
        create("t", "AT site1");
        create("kept", "AT site1");
        at(1).run("ALTER TABLE kept COPY FRAGMENT 1 TO site2 REFRESH EVERY '1500ms'");
        readUntil(2, "t", "site1 owner", "site2 copy");

        at(1).run("INSERT INTO kept SELECT n FROM generate_series(1, 1000) AS s(n)");

        awaitHolders("t", "site1 owner");
        Eventually.holds(() -> assertThat(
                        at(3).rows("SELECT DISTINCT payer, payee FROM agora.ledger WHERE reason LIKE 'updates%'"))
                .contains("site2|site1"));
        assertThat(holders("kept")).containsExactly("site1 owner", "site2 copy");
        assertThat(trades()).anyMatch(trade -> trade.startsWith("drop|t|") && trade.contains("no longer pays"));
    }

    @Test
    void overItsQuotaASiteSellsWhatIsWorthLeast() throws Exception {
        trade("", "buy = 'nothing'");
        create("t", "AT site1");
        create("cold", "AT site1");
        read(1, "t");
        long bytes = Long.parseLong(at(1).rows("SELECT bytes FROM agora.traders WHERE site = 'site1'")
                .get(0));
        trade("quota_mb = " + bytes * 0.75 / 1e6, "");

        Eventually.holds(() -> {
            read(1, "t");
            assertThat(holders("cold")).containsExactly("site2 owner");
        });

        assertThat(holders("t")).containsExactly("site1 owner");
        read(3, "cold");
        assertThat(trades()).last().asString().startsWith("sale|cold|site1|site2|site1 is over its quota");
    }

    @Test
    void bigFragmentsSplitAndSmallColdNeighboursCoalesce() throws Exception {
        trade("", "");
        create("t", "FRAGMENT BY HASH (k) INTO 1 AT (site1)");
        long bytes = Long.parseLong(at(1).rows("SELECT bytes FROM agora.fragments WHERE table_name = 't'")
                .get(0));

        trade("fragment_mb = " + bytes * 0.75 / 1e6, "");
        awaitHolders("t", "site1 owner", "site1 owner");
        trade("fragment_mb = 100", "");
        awaitHolders("t", "site1 owner");

        read(3, "t");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aSaleIsPaidOnceThoughAPartyCrashesBeforeItHearsTheOutcome(int victim) throws Exception {
        trade("buy = 'nothing'", "buy = 'nothing'\nhorizon = '5s'");
        create("t", "AT site1");
        int before = trades().size();
        federation.wires.cutAt(Wires.Moment.BEFORE, CrashTest.Message.OUTCOME.after(0), victim, () -> {});
        // A read that is under way when the wires are cut would never end, so the demand comes first.
        for (int i = 0; i < 30; i++) {
            read(2, "t");
        }
        federation.price(2, "[market]\nbuy = 'fragments'\nhorizon = '5s'");
        Eventually.holds(() -> assertThat(federation.wires.isCut(victim)).isTrue());
        federation.stop(victim);
        federation.start(victim);

        awaitHolders("t", "site2 owner");
        Eventually.holds(() -> assertThat(trades()).hasSize(before + 1));
        assertEverySaleIsPaidOnce();
        read(3, "t");
    }

    @Test
    void aSiteThatWouldBuyItsFragmentsBackIsNotDrained() throws Exception {
        trade("", "");
        assertThatThrownBy(() -> new Drain(at(3).connection(), "site2", statement -> {}).run())
                .hasMessageContaining("buy = 'nothing'");
    }

    private void assertEverySaleIsPaidOnce() {
        Eventually.holds(() -> {
            List<String> prices =
                    at(3).rows("SELECT buyer, seller, price FROM agora.trades WHERE kind = 'sale' AND price > 0");
            assertThat(prices).isNotEmpty();
            for (String party : List.of("payer", "payee")) {
                assertThat(at(3).rows(
                                        "SELECT payer, payee, amount FROM agora.ledger WHERE reason LIKE 'fragment %' AND site = "
                                                + party))
                        .containsExactlyInAnyOrderElementsOf(prices);
            }
        });
    }

    /** Waits until both policies are in force, which it tells by a quota that is new each time. */
    private void trade(String... markets) throws Exception {
        for (int site = 1; site <= 2; site++) {
            String market = markets[site - 1];
            quota++;
            federation.price(
                    site,
                    "[market]\n" + market + (market.contains("horizon") ? "" : "\nhorizon = '1s'")
                            + (market.contains("quota") ? "" : "\nquota_mb = " + quota));
        }
        String inForce = "quota_bytes > " + (quota - 2) * 1_000_000L
                + (String.join("", markets).contains("quota") ? " OR quota_bytes < 1000000" : "");
        Eventually.holds(() -> assertThat(at(3).rows("SELECT site FROM agora.traders WHERE " + inForce))
                .hasSize(2));
    }

    private static List<String> guestsCount() {
        try (Client guest = Client.of(federation.url(1) + "?user=guest")) {
            return guest.rows("SELECT count(*) FROM t");
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private void create(String table, String where) throws SQLException {
        at(3).run(
                        "CREATE TABLE " + table + " (k BIGINT) " + where,
                        "INSERT INTO " + table + " SELECT n FROM generate_series(1, 2000) AS s(n)");
    }

    private void read(int site, String table) throws SQLException {
        assertThat(at(site).rows("SELECT sum(k) FROM " + table)).containsExactly("2001000");
    }

    private void readUntil(int site, String table, String... holders) {
        Eventually.holds(() -> {
            for (int i = 0; i < 5; i++) {
                read(site, table);
            }
            assertThat(holders(table)).containsExactly(holders);
        });
    }

    private void awaitHolders(String table, String... holders) {
        Eventually.holds(() -> assertThat(holders(table)).containsExactly(holders));
    }

    private List<String> holders(String table) throws SQLException {
        return at(3).rows("SELECT site || ' ' || role FROM agora.fragments WHERE table_name = '" + table
                + "' ORDER BY 1");
    }

    private List<String> trades() throws SQLException {
        return at(3).rows("SELECT kind, table_name, seller, buyer, reason FROM agora.trades ORDER BY traded_at");
    }

    private Client at(int site) {
        return clients.get(site - 1);
    }
}
