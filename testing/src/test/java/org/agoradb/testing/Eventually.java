package org.agoradb.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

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

    /** Runs a step on a thread of its own. */
    public static <T> Future<T> started(Callable<T> step) {
        FutureTask<T> task = new FutureTask<>(step);
        new Thread(task).start();
        return task;
    }
}
