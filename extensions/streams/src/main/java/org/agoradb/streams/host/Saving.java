package org.agoradb.streams.host;

import java.time.Duration;
import org.agoradb.core.error.Problem;

/** Decides when a run saves its state. Even one that stores nothing does so now and then, to find out whether the state has outgrown its limit. */
final class Saving {
    private static final long MOST_STATE_BYTES = 64 << 20;
    private static final long MOST_UNSAVED_RESULTS = 1 << 20;
    private static final long MOST_UNSAVED_EVENTS = 8 << 20;
    private static final Duration AFTER_RESULTS = Duration.ofMillis(100);
    private static final Duration AFTER_EVENTS = Duration.ofSeconds(5);

    /** It rests this many times as long as the last save took. */
    private static final int REST = 4;

    private final boolean durable;
    private long results;
    private long events;
    private long stateBytes;
    private int underWay;
    private long askedAt = System.nanoTime();
    private long restNanos;

    Saving(boolean durable) {
        this.durable = durable;
    }

    synchronized void fed(long bytes) {
        events += bytes;
    }

    synchronized void gave(long bytes) {
        results += bytes;
    }

    /** Whether the next round is to save. If so, it counts as under way. */
    synchronized boolean begins() {
        if (!isDue()) {
            return false;
        }
        results = 0;
        events = 0;
        underWay++;
        askedAt = System.nanoTime();
        return true;
    }

    synchronized boolean isDue() {
        long waited = System.nanoTime() - askedAt;
        return results > Math.max(MOST_UNSAVED_RESULTS, stateBytes / REST)
                || events > Math.max(MOST_UNSAVED_EVENTS, stateBytes)
                || (durable
                        && underWay == 0
                        && waited > restNanos
                        && ((results > 0 && waited > AFTER_RESULTS.toNanos())
                                || (events > 0 && waited > AFTER_EVENTS.toNanos())));
    }

    synchronized void saved(long bytes) {
        if (bytes > MOST_STATE_BYTES) {
            throw Problem.PAST_LIMIT
                    .with("a query that does not end may keep at most " + (MOST_STATE_BYTES >> 20) + " MiB of state")
                    .hint("Use shorter windows or fewer keys, and give each of its streams a TIMEOUT.");
        }
        stateBytes = bytes;
        underWay--;
        restNanos = Math.min(AFTER_EVENTS.toNanos(), REST * (System.nanoTime() - askedAt));
    }
}
