package org.agoradb.security;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts what each of many peers does within a period, from the first time that it does so. */
final class Tally<K> {
    private static final int MOST_PEERS = 100_000;

    private final Cache<K, AtomicInteger> counts;

    Tally(Duration period, Ticker ticker) {
        counts = Caffeine.newBuilder()
                .expireAfterWrite(period)
                .maximumSize(MOST_PEERS)
                .ticker(ticker::read)
                .executor(Runnable::run)
                .build();
    }

    /** Gives the new count. */
    int add(K peer) {
        return counts.get(peer, first -> new AtomicInteger()).incrementAndGet();
    }

    int count(K peer) {
        AtomicInteger count = counts.getIfPresent(peer);
        return count == null ? 0 : count.get();
    }
}
