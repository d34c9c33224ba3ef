package org.agoradb.bidder;

import com.google.common.base.Ticker;
import java.time.Duration;

/** Monotonic time that moves when a test says so, starting where it is about to wrap. */
final class ManualTicker extends Ticker {
    private long nanos = Long.MAX_VALUE - 1;

    void advance(Duration time) {
        nanos += time.toNanos();
    }

    @Override
    public long read() {
        return nanos;
    }
}
