package org.agoradb.bench;

import static org.agoradb.bench.Sheet.fixed;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What long links add to each query, counted in their round trips, beside what its plan allows. */
final class RoundTrips {
    private static final double FOR_ANY_QUERY = 4;
    private static final double FOR_EACH_EXCHANGE = 0.5;

    private final Series delayed;
    private final Duration roundTrip;
    private final Map<TpchQuery, Integer> stridesOf = new LinkedHashMap<>();

    /** The links must still be long, since a plan may depend on them. */
    RoundTrips(Series delayed, Duration roundTrip) throws SQLException {
        this.delayed = delayed;
        this.roundTrip = roundTrip;
        try (Connection agora = delayed.engine().connect()) {
            for (Trial trial : delayed.answered()) {
                stridesOf.put(trial.query(), strides(agora, trial.sql()));
            }
        }
    }

    Sheet beside(Series loopback) {
        Sheet sheet = new Sheet(
                "Delay that the links add, in round trips",
                List.of("query", "loopback_ms", "delayed_ms", "strides", "extra", "allowed", "within"));
        int within = 0;
        for (Map.Entry<TpchQuery, Integer> plan : stridesOf.entrySet()) {
            Trial far = delayed.of(plan.getKey());
            Trial near = loopback.of(plan.getKey());
            if (near.verdict() != Trial.Verdict.RIGHT) {
                sheet.note("Without delay, the verdict on " + near.query().name() + " is " + near.verdict());
                continue;
            }
            int strides = plan.getValue();
            double extra = (far.median() - near.median()) * 1e6 / roundTrip.toNanos();
            double allowed = FOR_ANY_QUERY + FOR_EACH_EXCHANGE * (strides - 1);
            within += extra <= allowed ? 1 : 0;
            sheet.add(List.of(
                    far.query().name(),
                    fixed(near.median(), 1),
                    fixed(far.median(), 1),
                    String.valueOf(strides),
                    fixed(extra, 2),
                    fixed(allowed, 1),
                    extra <= allowed ? "yes" : "NO"));
        }
        sheet.note(within + " of " + delayed.trials().size() + " queries are within their allowance");
        return sheet;
    }

    private static int strides(Connection agora, String sql) throws SQLException {
        Set<Integer> strides = new HashSet<>();
        try (Statement statement = agora.createStatement();
                ResultSet bids = statement.executeQuery("EXPLAIN BIDS " + sql)) {
            while (bids.next()) {
                if (bids.getBoolean("won")) {
                    strides.add(bids.getInt("stride"));
                }
            }
        }
        return strides.size();
    }
}
