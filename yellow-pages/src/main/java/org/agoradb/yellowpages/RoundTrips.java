package org.agoradb.yellowpages;

import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.agoradb.core.id.SiteId;

/** The measured time to each site and back: the least of the latest few, as the rest is queueing. */
final class RoundTrips {
    private static final int KEPT = 16;

    private final Map<SiteId, Queue<Duration>> samples = new HashMap<>();

    synchronized void record(SiteId site, Duration time) {
        samples.computeIfAbsent(site, unused -> EvictingQueue.create(KEPT)).add(time);
    }

    synchronized Duration to(SiteId site) {
        Queue<Duration> latest = samples.get(site);
        return latest == null ? Duration.ZERO : Collections.min(latest);
    }

    synchronized void forget(SiteId site) {
        samples.remove(site);
    }
}
