package org.agoradb.bench.market;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.agoradb.bench.Testbed;

/**
 * A join of three tables at three sites, where the order with the fewest rows joins at a site that charges dearly for
 * joins, and the site with the most rows charges dearly for sending them. Only the bids can tell.
 */
public final class Planning {
    private static final int RUNS = 51;
    private static final String QUERY = """
            SELECT count(*), sum(amount) FROM sale JOIN item ON sale.item = item.id JOIN maker ON item.maker = maker.id
            WHERE maker.local""";

    private Planning() {}

    public static List<Figure> measure(Testbed sites) throws IOException, InterruptedException, SQLException {
        try (Connection owner = sites.connect(1, "")) {
            Sql.run(
                    owner,
                    "CREATE TABLE sale AT site1 AS SELECT n % 5000 AS item, n AS amount FROM generate_series(1, 100000) AS s(n)",
                    "CREATE TABLE item AT site2 AS SELECT n AS id, n % 50 AS maker FROM generate_series(0, 4999) AS s(n)",
                    "CREATE TABLE maker AT site3 AS SELECT n AS id, n < 10 AS local FROM generate_series(0, 49) AS s(n)",
                    "ANALYZE sale, item, maker");
        }
        sites.price(site -> switch (site) {
            case 1 -> "[rates]\ngb_sent = 500";
            case 2 -> "[[rule]]\nwhen = \"work == 'join'\"\nmultiply = 50";
            default -> "";
        });
        return List.of(figure(sites, "two_phase"), figure(sites, "market"));
    }

    private static Figure figure(Testbed sites, String planning) throws SQLException {
        try (Connection client = sites.connect(1, "budget=100@1min&user=" + planning + "&planning=" + planning);
                Connection auditor = sites.connect(1, "")) {
            Sql.medianMillis(client, QUERY, RUNS);
            double whole = Sql.medianMillis(client, QUERY, RUNS);
            return Figure.of(
                    "planning = " + planning,
                    "%.4f credits; %.1f ms, of which planning %.1f ms",
                    Sql.number(auditor, "SELECT avg(cost) FROM agora.queries WHERE requester = '" + planning + "'"),
                    whole,
                    Sql.medianMillis(client, "EXPLAIN " + QUERY, RUNS));
        }
    }
}
