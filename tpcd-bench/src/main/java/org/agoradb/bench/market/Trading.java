package org.agoradb.bench.market;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.bench.DelayedLinks;
import org.agoradb.bench.Testbed;

/**
 * A client reads a table that lies a long link away: first with trading off, then on, and then from another site. The
 * bytes are all that crosses the links, the sites' gossip and the fragment's own journeys included.
 */
public final class Trading {
    public static final Duration ROUND_TRIP = Duration.ofMillis(40);

    private static final int DAYS = 40;
    private static final int SECONDS_OFF = 10;
    private static final int SECONDS_ON = 45;

    /** The end of a phase that counts as settled. */
    private static final int SECONDS_SETTLED = 10;

    private static final String MARKET = "[market]\nhorizon = '4s'";

    /** One second of the run. */
    record Second(double millis, double kilobytes) {}

    record Phase(String name, List<Second> seconds, double lateTrades) {

        Second settled() {
            List<Second> last = seconds.subList(seconds.size() - SECONDS_SETTLED, seconds.size());
            return new Second(
                    Quantiles.median().compute(last.stream().map(Second::millis).toList()),
                    last.stream().mapToDouble(Second::kilobytes).average().orElseThrow());
        }
    }

    private final Testbed sites;
    private final DelayedLinks links;
    private final List<Phase> phases = new ArrayList<>();

    /** The sites must reach each other through the links. */
    public Trading(Testbed sites, DelayedLinks links) {
        this.sites = sites;
        this.links = links;
    }

    public List<Figure> measure() throws IOException, InterruptedException, SQLException {
        try (Connection owner = sites.connect(3, "")) {
            Sql.run(
                    owner,
                    "CREATE TABLE reading AS SELECT n % " + DAYS
                            + " AS day, md5(n::text) AS sensor FROM generate_series(1, 20000) AS s(n)",
                    "ANALYZE reading");
        }
        Phase off = phase("trading off", 1, SECONDS_OFF + SECONDS_SETTLED);
        sites.price(site -> MARKET);
        List<Figure> figures = new ArrayList<>(List.of(Figure.of(
                off.name(),
                "%.1f ms and %.2f kB a query",
                off.settled().millis(),
                off.settled().kilobytes())));
        for (Phase on : List.of(phase("trading on", 1, SECONDS_ON), phase("demand moves to site2", 2, SECONDS_ON))) {
            Second settled = on.settled();
            figures.add(Figure.of(
                    on.name(),
                    "%.1f ms and %.2f kB: %.1f times faster, %.0f times fewer bytes; %.0f trades in its last %d s",
                    settled.millis(),
                    settled.kilobytes(),
                    off.settled().millis() / settled.millis(),
                    off.settled().kilobytes() / settled.kilobytes(),
                    on.lateTrades(),
                    SECONDS_SETTLED));
        }
        try (Connection auditor = sites.connect(1, "")) {
            figures.add(new Figure(
                    "trades",
                    Sql.text(
                            auditor,
                            "SELECT string_agg(kind || ' by ' || site, ', ' ORDER BY traded_at) FROM agora.trades")));
        }
        return figures;
    }

    /** What was measured, over time, as SVG. */
    public String plot() {
        return new Plot(phases).svg();
    }

    private Phase phase(String name, int site, int length) throws SQLException {
        List<Second> seconds = new ArrayList<>();
        try (Connection client = sites.connect(site, "")) {
            while (seconds.size() < length - SECONDS_SETTLED) {
                seconds.add(second(client));
            }
            double earlier = trades(client);
            while (seconds.size() < length) {
                seconds.add(second(client));
            }
            phases.add(new Phase(name, seconds, trades(client) - earlier));
        }
        return phases.get(phases.size() - 1);
    }

    private Second second(Connection client) throws SQLException {
        long bytes = links.bytesCarried();
        List<Double> millis = new ArrayList<>();
        for (Stopwatch watch = Stopwatch.createStarted(); watch.elapsed().toSeconds() < 1; ) {
            millis.add(Sql.drain(client, "SELECT sensor FROM reading WHERE day = " + millis.size() % DAYS));
        }
        return new Second(Quantiles.median().compute(millis), (links.bytesCarried() - bytes) / 1e3 / millis.size());
    }

    private static double trades(Connection client) throws SQLException {
        return Sql.number(client, "SELECT count(*) FROM agora.trades");
    }
}
