package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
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

    private static String joiner(Client client) throws SQLException {
        List<Map<String, String>> won = client.records("EXPLAIN BIDS " + JOIN).stream()
                .filter(bid -> bid.get("won").equals("true"))
                .toList();
        return won.get(won.size() - 1).get("site");
    }
}
