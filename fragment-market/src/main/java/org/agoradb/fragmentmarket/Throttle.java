package org.agoradb.fragmentmarket;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Lets queries come first: while the site runs any, background work rests for as long as it has just worked. */
record Throttle(BooleanSupplier queriesRunning) {
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    void restAfter(Stopwatch work) {
        if (queriesRunning.getAsBoolean()) {
            Uninterruptibles.sleepUninterruptibly(Comparators.min(work.elapsed(), LONGEST_REST));
        }
    }
}
