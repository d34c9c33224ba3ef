package org.agoradb.sitemanager;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Capacity;
import org.agoradb.core.thread.Line;

/**
 * Keeps the tasks that compute within the site's capacity, and queues the rest, the oldest award first.
 *
 * <p>Strides overlap across sites, yet no wait here can be part of a cycle. A task asks for its pass only once all its
 * inputs have arrived, so it never holds one while waiting for a producer. And one whose consumer holds it back stops
 * counting, so that nobody waits for that consumer.
 */
final class Admission {
    private static final Duration STALLED_AFTER = Duration.ofMillis(100);

    /** How often a resting task looks whether it was stopped. */
    private static final Duration LOOK_EVERY = Duration.ofMillis(25);

    private static final Comparator<Pass> MORE_URGENT = Comparator.<Pass>comparingLong(
                    pass -> -(long) pass.rank.priority)
            .thenComparingLong(pass -> pass.rank.seniority);

    /** Where an award's tasks stand in the queue. */
    static final class Rank {
        private final SiteId home;
        private final long seniority;
        private volatile int priority;

        /** A lower {@code seniority} goes first. */
        Rank(SiteId home, long seniority) {
            this.home = home;
            this.seniority = seniority;
        }

        SiteId home() {
            return home;
        }

        void prioritize(int level) {
            priority = level;
        }
    }

    private final Supplier<Capacity> capacity;
    private final int cores;
    private final List<Pass> admitted = new ArrayList<>();
    private final Line<Pass> waiting = new Line<>(this, Admission::first);

    Admission(Supplier<Capacity> capacity, int cores) {
        this.capacity = capacity;
        this.cores = cores;
    }

    /**
     * Waits for a task's turn. One that needs more memory than there is runs alone.
     *
     * @param check may end this wait, and the pass's rests, by throwing
     */
    synchronized Pass await(Rank rank, double bytes, Runnable check) {
        Pass pass = new Pass(rank, bytes, check);
        waiting.await(pass, () -> hasRoomFor(pass), check);
        pass.begin(computing().size());
        admitted.add(pass);
        return pass;
    }

    /** Priority only makes one home site's tasks change places, so that no site can buy its way past another's. */
    private static Pass first(List<Pass> waiters) {
        Pass oldest = Collections.min(waiters, Comparator.comparingLong(pass -> pass.place));
        Pass urgent = oldest;
        for (Pass pass : waiters) {
            if (pass.rank.home.equals(oldest.rank.home) && MORE_URGENT.compare(pass, urgent) < 0) {
                urgent = pass;
            }
        }
        long place = oldest.place;
        oldest.place = urgent.place;
        urgent.place = place;
        return urgent;
    }

    private boolean hasRoomFor(Pass pass) {
        List<Pass> others = computing();
        Capacity most = capacity.get();
        return others.isEmpty()
                || (others.size() < most.tasks()
                        && pass.bytes
                                        + others.stream()
                                                .mapToDouble(other -> other.bytes)
                                                .sum()
                                <= most.memoryBytes());
    }

    private List<Pass> computing() {
        return admitted.stream().filter(pass -> !pass.isStalled()).toList();
    }

    /** One task's leave to compute. Only that task's thread uses it. */
    final class Pass implements AutoCloseable {
        private final Rank rank;
        private final double bytes;
        private final Runnable check;
        private volatile OptionalLong sendingSince = OptionalLong.empty();
        private long queuedNanos = System.nanoTime();
        private long place;
        private long computingSince;
        private double company;

        private Pass(Rank rank, double bytes, Runnable check) {
            this.rank = rank;
            this.place = rank.seniority;
            this.bytes = bytes;
            this.check = check;
        }

        private void begin(int others) {
            computingSince = System.nanoTime();
            queuedNanos = computingSince - queuedNanos;
            company = others;
        }

        private boolean isStalled() {
            OptionalLong since = sendingSince;
            return since.isPresent() && System.nanoTime() - since.getAsLong() > STALLED_AFTER.toNanos();
        }

        /** Hands on what has been computed, which may take as long as the consumer likes. */
        void send(Runnable sending) {
            sendingSince = OptionalLong.of(System.nanoTime());
            sending.run();
            sendingSince = OptionalLong.empty();
            computingSince = System.nanoTime();
        }

        /** Idles for long enough that what was computed since the last rest took only the share that is for sale. */
        void rest() {
            long now = System.nanoTime();
            long until = now
                    + Math.round((now - computingSince) * (1 / capacity.get().share() - 1));
            for (; until - now > 0; now = System.nanoTime()) {
                check.run();
                LockSupport.parkNanos(Math.min(until - now, LOOK_EVERY.toNanos()));
            }
            computingSince = now;
        }

        /** How long the task would have taken with the site to itself, given how long it took. */
        Duration alone(Duration elapsed) {
            double nanos = Math.max(0, elapsed.toNanos() - queuedNanos) / (1 + company / cores);
            return Duration.ofNanos(Math.round(nanos));
        }

        @Override
        public void close() {
            synchronized (Admission.this) {
                admitted.remove(this);
                company = (company + computing().size()) / 2;
                Admission.this.notifyAll();
            }
        }
    }
}
