package org.agoradb.security;

import com.google.common.base.Ticker;
import java.time.Duration;

final class ManualTicker extends Ticker {
    private long nanos;

    void advance(Duration by) {
        nanos += by.toNanos();
    }

    @Override
    public long read() {
        return nanos;
    }
}
