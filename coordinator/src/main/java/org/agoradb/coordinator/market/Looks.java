package org.agoradb.coordinator.market;

import java.time.Duration;

/** When a thread that waits for an attempt is to break off and look at it. Most attempts end before the first look. */
final class Looks {
    private final Duration period;
    private final Runnable look;
    private long next;

    Looks(Duration period, Runnable look) {
        this.period = period;
        this.look = look;
        this.next = System.nanoTime() + period.toNanos();
    }

    Duration untilNext() {
        return Duration.ofNanos(next - System.nanoTime());
    }

    /** A look may end the wait by throwing. */
    void takeIfDue() {
        if (next - System.nanoTime() <= 0) {
            look.run();
            next = System.nanoTime() + period.toNanos();
        }
    }
}
