package org.agoradb.streams.host;

import java.time.Duration;

/** Tells a query that is falling behind from one that is catching up. */
final class Strain {
    private long sampledAt;
    private Duration sample = Duration.ZERO;
    private boolean strained;

    /** Whether its lag has been past the limit, without shrinking, for as long as the limit. {@code now} is in nanoseconds. */
    boolean isOverloaded(Duration lag, Duration limit, long now) {
        if (lag.compareTo(limit) <= 0) {
            sample = Duration.ZERO;
            strained = false;
        } else if (sample.isZero() || now - sampledAt >= limit.toNanos()) {
            strained = !sample.isZero() && lag.compareTo(sample) >= 0;
            sample = lag;
            sampledAt = now;
        }
        return strained;
    }
}
