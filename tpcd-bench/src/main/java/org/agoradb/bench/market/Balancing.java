package org.agoradb.bench.market;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.bench.Testbed;

/**
 * Eight clients and work that any site can do, with one site four times slower than the others. Every site sells only
 * a share of its time, so that the sites are the bottleneck and not the cores that they have in common. No bidder is
 * told its share: it has to learn its delays.
 */
public final class Balancing {
    private static final int CLIENTS = 8;
    private static final double SHARE = 0.16;
    private static final int SLOWER = 4;
    private static final String WORK = "SELECT sum(n % 7) FROM generate_series(1, 1000000) AS s(n)";
    private static final Duration WARM_UP = Duration.ofSeconds(8);
    private static final Duration MEASURED = Duration.ofSeconds(12);
    private static final Duration WINDOW = Duration.ofSeconds(2);
    private static final int MOST_WINDOWS = 15;

    /** The share of the earlier throughput that counts as having recovered. */
    private static final double RECOVERED = 0.85;

    private Balancing() {}

    public static List<Figure> measure(Testbed sites) throws IOException, InterruptedException, SQLException {
        sites.price(site -> policy(site, site == 3));
        double even = rate(sites, List.of("user=dealt1", "user=dealt2", "user=dealt3"));
        double byPrice = rate(sites, List.of("budget=1000@1min"));
        try (Crowd crowd = new Crowd(sites, CLIENTS, List.of(""), WORK)) {
            crowd.rateOver(WARM_UP);
            double byDelay = crowd.rateOver(MEASURED);
            sites.price(2, policy(2, true));
            sites.price(3, policy(3, false));
            List<Double> after = new ArrayList<>();
            // Two windows in a row, since the first may end before the sites have read their files.
            do {
                after.add(crowd.rateOver(WINDOW));
            } while (after.size() < MOST_WINDOWS && !hasRecovered(after, byDelay));
            return List.of(
                    Figure.of("dealt out evenly", "%.1f queries/s", even),
                    Figure.of("by price, under a flat budget", "%.1f queries/s, %.2f times", byPrice, byPrice / even),
                    Figure.of("by delay, with no budget", "%.1f queries/s, %.2f times", byDelay, byDelay / even),
                    hasRecovered(after, byDelay)
                            ? Figure.of(
                                    "after another site turns slow",
                                    "%.1f queries/s again within %d s",
                                    after.get(after.size() - 1),
                                    (after.size() - 1) * WINDOW.toSeconds())
                            : Figure.of(
                                    "after another site turns slow",
                                    "not recovered in %d s",
                                    after.size() * WINDOW.toSeconds()));
        }
    }

    private static boolean hasRecovered(List<Double> rates, double before) {
        return rates.size() >= 2
                && rates.subList(rates.size() - 2, rates.size()).stream().allMatch(rate -> rate >= RECOVERED * before);
    }

    private static double rate(Testbed sites, List<String> settings) throws InterruptedException, SQLException {
        try (Crowd crowd = new Crowd(sites, CLIENTS, settings, WORK)) {
            crowd.rateOver(WARM_UP);
            return crowd.rateOver(MEASURED);
        }
    }

    /** Only site N works for the user dealtN, which is how the baseline deals its work out. */
    private static String policy(int site, boolean slow) {
        return """
                [capacity]
                tasks = 1
                share = %s

                [[rule]]
                when = "requester.startsWith('dealt') && requester != 'dealt%d'"
                refuse = "dealt to another site"
                """.formatted(slow ? SHARE / SLOWER : SHARE, site);
    }
}
