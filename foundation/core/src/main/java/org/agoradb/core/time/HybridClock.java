package org.agoradb.core.time;

import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.Micros;

/**
 * A site's clock. It follows the wall clock, but never repeats a reading, never runs backwards, even across a restart,
 * and stays ahead of every timestamp that it has been shown.
 */
public final class HybridClock {
    /** How far the ceiling is raised at a time: one write per step, and at most this jump after a restart. */
    private static final Duration CEILING_STEP = Duration.ofSeconds(2);

    private static final Duration TOLERATED_LEAD = Duration.ofHours(1);

    /** A durable upper bound of everything that the clock has read or observed. */
    public interface Ceiling {
        Timestamp read();

        /** Returns only when the new bound would survive a crash. */
        void raise(Timestamp bound);
    }

    private final InstantSource wall;
    private final Ceiling ceiling;
    private long latest;
    private long bound;

    public HybridClock(InstantSource wall, Ceiling ceiling) {
        this.wall = wall;
        this.ceiling = ceiling;
        this.bound = ceiling.read().micros();
        this.latest = bound;
    }

    /** A reading later than every earlier one and than everything observed. */
    public synchronized Timestamp now() {
        advanceTo(Math.max(latest + 1, TimeUnit.MILLISECONDS.toMicros(wall.millis())));
        return new Timestamp(latest);
    }

    /** Makes every later reading exceed {@code seen}. */
    public synchronized void observe(Timestamp seen) {
        advanceTo(Math.max(latest, seen.micros()));
    }

    /** Observes another site's reading, unless it is wildly ahead of both this clock and the wall clock. */
    public synchronized void accept(Timestamp seen) {
        if (!isPlausible(seen)) {
            throw Problem.WILD_CLOCK
                    .with(Micros.toInstant(seen.micros()), wall.instant())
                    .hint("Sites' clocks must be within an hour of each other. Correct the one that is wrong;"
                            + " if it ran ahead, stop its site and run agora site reset-clock.");
        }
        observe(seen);
    }

    public synchronized boolean isPlausible(Timestamp seen) {
        return seen.micros() <= Math.max(latest, Micros.of(wall.instant().plus(TOLERATED_LEAD)));
    }

    private void advanceTo(long micros) {
        if (micros > bound) {
            long raised = Math.addExact(micros, TimeUnit.MICROSECONDS.convert(CEILING_STEP));
            ceiling.raise(new Timestamp(raised));
            bound = raised;
        }
        latest = micros;
    }
}
