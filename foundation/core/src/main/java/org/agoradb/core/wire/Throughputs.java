package org.agoradb.core.wire;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Queue;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.id.SiteId;

/** How fast rows have lately come from each site: the best of a few transfers, as the rest is contention. */
public final class Throughputs {
    private static final int FEWEST = 3;
    private static final int KEPT = 8;

    /** A slow link carries compressed rows, which say nothing of it, so in time it is measured anew. */
    private static final Duration LIFE = Duration.ofMinutes(10);

    private final Cache<SiteId, Queue<Double>> samples =
            CacheBuilder.newBuilder().expireAfterWrite(LIFE).build();

    public synchronized void record(SiteId site, long bytes, Duration time) {
        Queue<Double> latest = samples.asMap().computeIfAbsent(site, unused -> EvictingQueue.create(KEPT));
        latest.add(bytes * 1e9 / Math.max(1, time.toNanos()));
        samples.put(site, latest);
    }

    public double bytesPerSecond(SiteId site) {
        double best = LinkQuality.NEAR.bytesPerSecond();
        return Math.min(best, measured(site).orElse(best));
    }

    /** Empty until there have been enough transfers to tell. */
    public synchronized Optional<Double> measured(SiteId site) {
        return Optional.ofNullable(samples.getIfPresent(site))
                .filter(latest -> latest.size() >= FEWEST)
                .map(Collections::max);
    }
}
