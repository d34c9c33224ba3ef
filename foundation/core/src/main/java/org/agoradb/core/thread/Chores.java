package org.agoradb.core.thread;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that goes on in the background. */
public final class Chores {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

    private Chores() {}

    /** Makes daemon threads called {@code name-0}, {@code name-1} and so on. */
    public static ThreadFactory named(String name) {
        return new ThreadFactoryBuilder()
                .setNameFormat(name + "-%d")
                .setDaemon(true)
                .build();
    }

    /** Runs a chore after {@code first}, and then with {@code period} between runs, whether or not they fail. */
    @CanIgnoreReturnValue
    public static Future<?> repeat(ScheduledExecutorService timer, Duration first, Duration period, Runnable chore) {
        Runnable guarded = () -> {
            try {
                chore.run();
            } catch (RuntimeException | OutOfMemoryError e) {
                LOG.warn("A periodic chore failed, and will run again", e);
            }
        };
        return timer.scheduleWithFixedDelay(guarded, first.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }
}
