package org.agoradb.testing;

import java.time.Duration;

/** Waits on a condition. */
public final class Eventually {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long PAUSE_MILLIS = 20;

    public interface Step {
        void run() throws Exception;
    }

    private Eventually() {}

    /** Repeats assertions until they pass. Any other failure ends the wait. */
    public static void holds(Step assertions) {
        long limit = System.nanoTime() + PATIENCE.toNanos();
        try {
            while (true) {
                try {
                    assertions.run();
                    return;
                } catch (AssertionError notYet) {
                    if (System.nanoTime() - limit > 0) {
                        throw notYet;
                    }
                    Thread.sleep(PAUSE_MILLIS);
                }
            }
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
