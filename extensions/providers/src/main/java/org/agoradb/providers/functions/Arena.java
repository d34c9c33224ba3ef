package org.agoradb.providers.functions;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.thread.Chores;
import org.agoradb.sitemanager.routine.Hire;
import org.jspecify.annotations.Nullable;

/** Compiles modules and runs them, and stops the calls that take too long or the function that takes most memory. */
public final class Arena implements AutoCloseable {
    private static final Duration INSPECTION = Duration.ofMillis(20);

    /** Running functions share this part of the heap, and compiled ones as much again. */
    private static final int HEAP_SHARE = 4;

    private final long room;
    private final Programs programs;
    private final Set<Engagement> running = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(Chores.named("function-watchdog"));
    private @Nullable Future<?> rounds;

    public Arena(long heap) {
        this.room = heap / HEAP_SHARE;
        this.programs = new Programs(room);
    }

    Program compile(Routine routine, ByteString module) {
        return programs.of(routine, () -> module, () -> {});
    }

    /** {@code check} may stop the wait for the compiler by throwing. */
    public Hire hire(Routine routine, Supplier<ByteString> module, FunctionPolicy caps, Runnable check) {
        Engagement engagement = new Engagement(routine, programs.of(routine, module, check), caps, this::dismiss);
        watch(engagement);
        return engagement;
    }

    private synchronized void watch(Engagement engagement) {
        running.add(engagement);
        if (rounds == null) {
            rounds = Chores.repeat(watchdog, INSPECTION, INSPECTION, this::inspect);
        }
    }

    private synchronized void dismiss(Engagement engagement) {
        running.remove(engagement);
        if (running.isEmpty() && rounds != null) {
            rounds.cancel(false);
            rounds = null;
        }
    }

    private void inspect() {
        long now = System.nanoTime();
        running.forEach(engagement -> engagement.inspect(now));
        if (running.stream().mapToLong(Engagement::bytes).sum() > room) {
            running.stream().max(Comparator.comparingLong(Engagement::bytes)).ifPresent(Engagement::evict);
        }
    }

    @Override
    public void close() {
        running.forEach(engagement -> engagement.stop(Problem.SHUTTING_DOWN.with()));
        watchdog.shutdownNow();
        programs.close();
    }
}
