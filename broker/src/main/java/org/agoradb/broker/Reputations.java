package org.agoradb.broker;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ticker;
import com.google.common.collect.EvictingQueue;
import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.Queue;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;

/** How late each site's deliveries have been, so that an optimistic bidder does not win on its word. */
public final class Reputations {
    private static final int DELIVERIES_KEPT = 15;
    private static final int FEWEST_DELIVERIES = 5;

    /** No estimate is better than this, and no timing finer. */
    private static final double TOLERATED = 1.5;

    private static final Duration JITTER = Duration.ofMillis(10);

    /** A site that wins nothing for its lateness could never show that it has mended. */
    private static final Duration FORGIVEN_AFTER = Duration.ofSeconds(10);

    private static final int MOST_SITES = 1000;

    private final Cache<SiteId, Queue<Double>> lateness;

    public Reputations(Ticker ticker) {
        lateness = Caffeine.newBuilder()
                .maximumSize(MOST_SITES)
                .expireAfterWrite(FORGIVEN_AFTER)
                .ticker(ticker::read)
                .executor(Runnable::run)
                .build();
    }

    public synchronized void delivered(Bid bid, Duration actual) {
        Queue<Double> ratios = lateness.get(bid.site(), site -> EvictingQueue.create(DELIVERIES_KEPT));
        ratios.add((double) actual.plus(JITTER).toNanos()
                / bid.delay().plus(JITTER).toNanos());
        lateness.put(bid.site(), ratios);
    }

    /** The bid with the delay that is to be expected of it: longer by its site's median lateness, if that is a habit. */
    public synchronized Bid expected(Bid bid) {
        Queue<Double> ratios = lateness.getIfPresent(bid.site());
        double usual = ratios == null || ratios.size() < FEWEST_DELIVERIES
                ? 1
                : Quantiles.median().compute(ratios);
        if (usual <= TOLERATED) {
            return bid;
        }
        Duration delay =
                Effort.delay(bid.delay().plus(JITTER).toNanos() / 1e9 * usual).minus(JITTER);
        return bid.withDelay(delay);
    }
}
