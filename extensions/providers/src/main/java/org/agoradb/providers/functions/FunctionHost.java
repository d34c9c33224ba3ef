package org.agoradb.providers.functions;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.agoradb.core.command.Publisher;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.thread.Chores;
import org.agoradb.proto.SignedCode;
import org.agoradb.sitemanager.routine.Hire;
import org.agoradb.sitemanager.routine.Sandboxes;
import org.jspecify.annotations.Nullable;

/** Publishes this site's functions, and runs anyone's that its policy accepts. */
public final class FunctionHost implements Publisher, Sandboxes, AutoCloseable {
    private static final Duration INSPECTION = Duration.ofMillis(20);

    /** Running functions share this part of the heap, and compiled ones as much again. */
    private static final int HEAP_SHARE = 4;

    private final SiteId self;
    private final Shelf shelf;
    private final Courier courier;
    private final Supplier<FunctionPolicy> policy;
    private final long room;
    private final Programs programs;
    private final Set<Engagement> running = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(Chores.named("function-watchdog"));
    private @Nullable Future<?> rounds;

    public FunctionHost(SiteId self, Shelf shelf, Courier courier, Supplier<FunctionPolicy> policy, long heap) {
        this.self = self;
        this.shelf = shelf;
        this.courier = courier;
        this.policy = policy;
        this.room = heap / HEAP_SHARE;
        this.programs = new Programs(room);
    }

    /** Why this site will not run a routine, if it will not. */
    public Optional<String> objection(Routine routine) {
        return policy.get().objection(routine, self);
    }

    @Override
    public Routine examined(Routine routine, ByteString module) {
        Program program = programs.of(routine, () -> module, () -> {});
        Entries unused = new Entries(routine, program);
        return routine.needing(program.memory());
    }

    @Override
    public void publish(Routine routine, ByteString module) {
        shelf.put(routine, SignedCode.newBuilder().setModule(module).build());
    }

    @Override
    public ByteString module(Routine routine) {
        return courier.module(routine, () -> {});
    }

    /** The policy is asked again, as it may have changed since the bid. */
    @Override
    public Hire hire(Routine routine, Runnable check) {
        FunctionPolicy now = policy.get();
        now.objection(routine, self).ifPresent(reason -> {
            throw Problem.NO_TAKER.with("the function: " + self + " says that " + reason);
        });
        courier.require(routine, check);
        Engagement engagement = new Engagement(
                routine, programs.of(routine, () -> courier.module(routine, check), check), now, this::dismiss);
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
