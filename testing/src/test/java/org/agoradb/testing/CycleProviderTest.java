package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.agoradb.bench.DelayedLinks;
import org.junit.jupiter.api.Test;

/** Site1 and site2 each hold a table and are dear. Site3 and site4 hold nothing. */
class CycleProviderTest {
    private static final String JOIN = "SELECT count(*) FROM a JOIN b ON a.k = b.k + 1";

    @Test
    void aSiteWithNoDataWinsAJoinOnPriceWithinTheOwnersTrustClass() throws Exception {
        List<String> rates = List.of("1000", "1000", "2", "1");
        try (Federation federation = Federation.of(
                        4,
                        site -> "[rates]\ngb_sent = 0\ncpu_second = " + rates.get(site - 1),
                        "\n[trust]\npartners = ['site1', 'site2', 'site3']");
                Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE a AT site1 AS SELECT n AS k FROM generate_series(1, 20000) AS s(n)",
                    "CREATE TABLE b AT site2 AS SELECT k FROM a",
                    "SET protocol = bid",
                    "SET selection = pareto",
                    "SET budget = '1000@1min'");
            Eventually.holds(() -> assertThat(joiner(client)).isEqualTo("site4"));

            client.run("ALTER TABLE a RESTRICT TO CLASS partners");

            assertThat(joiner(client)).isEqualTo("site3");
            assertThat(client.rows(JOIN)).containsExactly("19999");
            Eventually.holds(() -> assertThat(client.rows(
                            "SELECT DISTINCT payee FROM agora.ledger WHERE site = 'site3' AND reason LIKE '%join%'"))
                    .containsExactly("site3"));
        }
    }

    @Test
    void atOnePriceTheNearerSiteWinsAJoin() throws Exception {
        Duration far = Duration.ofMillis(200);
        try (DelayedLinks third = new DelayedLinks(far);
                DelayedLinks fourth = new DelayedLinks(Duration.ZERO);
                Federation federation = Federation.of(
                        4,
                        site -> site > 2 ? "" : "[[rule]]\nwhen = \"work != 'scan'\"\nrefuse = 'it only sells rows'")) {
            putBehind(third, federation, 3);
            putBehind(fourth, federation, 4);
            try (Client client = federation.connect(1)) {
                client.run(
                        "CREATE TABLE a (k INTEGER) AT site1",
                        "CREATE TABLE b (k INTEGER) AT site2",
                        "SET budget = '1000@1ms, 0@1min'");
                Eventually.holds(() -> assertThat(joiner(client)).isEqualTo("site4"));

                third.setRoundTrip(Duration.ZERO);
                fourth.setRoundTrip(far);

                Eventually.holds(() -> assertThat(joiner(client)).isEqualTo("site3"));
            }
        }
    }

    private static void putBehind(DelayedLinks links, Federation federation, int site) throws IOException {
        int door = links.doorTo(HostAndPort.fromString(federation.address(site)).getPort());
        federation.stop(site);
        federation.configure(site, config -> "address = '" + Federation.HOST + ":" + door + "'\n" + config);
        federation.start(site);
    }

    private static String joiner(Client client) throws SQLException {
        List<Map<String, String>> won = client.records("EXPLAIN BIDS " + JOIN).stream()
                .filter(bid -> bid.get("won").equals("true"))
                .toList();
        assertThat(won).isNotEmpty();
        return won.get(won.size() - 1).get("site");
    }
}
