package org.agoradb.bench.market;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.agoradb.bench.Testbed;
import org.agoradb.bench.TpchQuery;

/** How near the delay promised for a TPC-H query comes to its actual delay, before and after the sites have learnt. */
public final class Promising {
    private static final int WARM_UP_PASSES = 6;
    private static final int MEASURED_PASSES = 5;

    private Promising() {}

    /** TPC-H must be loaded. */
    public static List<Figure> measure(Testbed sites) throws IOException, InterruptedException, SQLException {
        sites.price(site -> "");
        Figure cold = passes(sites, "first", 1, "first pass");
        passes(sites, "warming", WARM_UP_PASSES, "");
        return List.of(cold, passes(sites, "warm", MEASURED_PASSES, "after " + (1 + WARM_UP_PASSES) + " passes"));
    }

    private static Figure passes(Testbed sites, String user, int passes, String name) throws SQLException {
        try (Connection client = sites.connect(1, "user=" + user)) {
            for (int pass = 0; pass < passes; pass++) {
                for (TpchQuery query : TpchQuery.all()) {
                    Sql.drain(client, query.sql());
                }
            }
        }
        try (Connection auditor = sites.connect(1, "")) {
            String own = " FROM agora.queries WHERE requester = '" + user + "'";
            return Figure.of(
                    name,
                    "%.0f%% of %.0f queries within a factor of two",
                    Sql.number(
                            auditor,
                            "SELECT 100 * avg((promised_ms BETWEEN delay_ms / 2 AND delay_ms * 2)::int)" + own),
                    Sql.number(auditor, "SELECT count(*)" + own));
        }
    }
}
