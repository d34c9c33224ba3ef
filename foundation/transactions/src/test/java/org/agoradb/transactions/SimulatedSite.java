package org.agoradb.transactions;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Records;

/** The real protocol classes on a simulated disk, clock and network. */
final class SimulatedSite {
    /** A bug to plant, to show that the checks would catch it. */
    enum Bug {
        NONE,
        DECISION_NOT_LOGGED,
        CLOCK_REPORTED_WITHOUT_ASKING,
        CLOCK_CEILING_LOST,
        LAST_ROUND_SKIPPED
    }

    /** What a crash loses. */
    final class Life implements Transport {
        final HybridClock clock = new HybridClock(() -> Instant.ofEpochMilli(world.millis() + skew), new Ceiling());
        final Decisions decisions = new Decisions(id, new Log(), this);
        final Participant participant =
                new Participant(rows, ownership, clock, this, work -> world.soon(whileAlive(work)));

        Runnable whileAlive(Runnable work) {
            return () -> {
                if (life == this) {
                    work.run();
                }
            };
        }

        SiteId id() {
            return id;
        }

        void tick() {
            world.after(500, whileAlive(this::tick));
            if (world.mishap(0.3)) {
                skew += world.random.nextInt(-20_000, 80_000);
            }
            participant.tick();
            world.detach(CompletableFuture.runAsync(decisions::tick, Runnable::run));
        }

        @Override
        public CompletableFuture<Timestamp> perform(SiteId site, Step step) {
            return call(site, there -> there.participant.perform(step));
        }

        @Override
        public CompletableFuture<Void> settle(SiteId site, TransactionId transaction, Outcome outcome) {
            return call(site, there -> {
                there.participant.settle(transaction, outcome);
                return completedFuture(null);
            });
        }

        @Override
        public CompletableFuture<Outcome> inquire(TransactionId transaction) {
            return call(transaction.home(), there -> completedFuture(there.decisions.outcomeOf(transaction)));
        }

        @Override
        public CompletableFuture<Timestamp> readClock(SiteId site, Set<FragmentId> fragments, Timestamp settledTo) {
            return call(site, there -> there.pastCommits(fragments, settledTo));
        }

        /** The clock that a holder's bid carries. */
        CompletableFuture<Timestamp> bid(FragmentId fragment) {
            return pastCommits(Set.of(), Timestamp.ORIGIN).thenApply(reading -> {
                ownership.requireCurrent(fragment);
                return reading;
            });
        }

        CompletableFuture<Void> readable(FragmentId fragment, Timestamp snapshot) {
            return participant
                    .readable(List.of(Reading.whole(fragment)), snapshot)
                    .thenRun(() -> ownership.requireCurrent(fragment));
        }

        private CompletableFuture<Timestamp> pastCommits(Set<FragmentId> fragments, Timestamp settledTo) {
            return bug == Bug.CLOCK_REPORTED_WITHOUT_ASKING && fragments.isEmpty()
                    ? completedFuture(clock.now())
                    : participant.pastCommits(fragments, settledTo);
        }

        /** A caller may give up at once, a request or its answer may be lost, and a request may arrive again, but not at a later life. */
        <T> CompletableFuture<T> call(SiteId site, Function<Life, CompletableFuture<T>> request) {
            CompletableFuture<T> answer = new CompletableFuture<>();
            int patience = world.mishap(0.1) ? world.random.nextInt(20) : 1000;
            world.after(
                    patience,
                    whileAlive(() ->
                            answer.completeExceptionally(new Unanswered(Problem.UNREACHABLE.with(site, "silent")))));
            Life there = federation.get(site).life;
            if (there != null && !world.mishap(patience < 1000 ? 0.5 : 0.02)) {
                world.soon(there.whileAlive(() -> {
                    if (world.mishap(0.05)) {
                        world.soon(there.whileAlive(
                                () -> world.detach(completedFuture(there).thenCompose(request))));
                    }
                    world.detach(completedFuture(there)
                            .thenCompose(request)
                            .whenComplete((value, failure) -> there.whileAlive(() -> reply(answer, value, failure))
                                    .run()));
                }));
            }
            return answer;
        }

        private <T> void reply(CompletableFuture<T> answer, T value, Throwable failure) {
            if (!world.mishap(0.04)) {
                world.soon(whileAlive(() -> {
                    var unused = failure == null ? answer.complete(value) : answer.completeExceptionally(failure);
                }));
            }
        }

        private final class Ceiling implements HybridClock.Ceiling {
            @Override
            public Timestamp read() {
                return bug == Bug.CLOCK_CEILING_LOST ? Timestamp.ORIGIN : ceiling;
            }

            @Override
            public void raise(Timestamp bound) {
                ceiling = ceiling.max(bound);
            }
        }

        private final class Log implements Records {
            @Override
            public Optional<ByteString> get(String name) {
                return Optional.ofNullable(log.get(name));
            }

            @Override
            public Map<String, ByteString> all() {
                return bug == Bug.DECISION_NOT_LOGGED ? Map.of() : new TreeMap<>(log);
            }

            @Override
            public void put(String name, ByteString value) {
                diskTrouble();
                log.put(name, value);
                diskTrouble();
            }

            @Override
            public void remove(String name) {
                log.remove(name);
            }
        }
    }

    final SiteId id;
    final MemoryRows rows;
    final Ownership ownership;
    private final World world;
    private final Map<SiteId, SimulatedSite> federation;
    private final Bug bug;
    private final Map<String, ByteString> log = new TreeMap<>();
    private Timestamp ceiling = Timestamp.ORIGIN;
    private long skew;

    /** Null while the site is down. */
    Life life;

    SimulatedSite(int number, World world, Map<SiteId, SimulatedSite> federation, Bug bug) {
        this.id = new SiteId("site" + number);
        this.rows = new MemoryRows(new AtomicLong(number * 1_000_000L)::incrementAndGet);
        this.ownership = new Ownership(id, rows);
        this.world = world;
        this.federation = federation;
        this.bug = bug;
    }

    /** Starts with a wall clock that may be minutes ahead of, or behind, what it was. */
    void start() {
        skew = Duration.ofDays(1).toMillis() + world.random.nextInt(600_000);
        rows.recover();
        rows.hazard = this::hazard;
        life = new Life();
        life.tick();
    }

    void crash() {
        if (life != null) {
            life = null;
            world.after(world.random.nextInt(1000), this::start);
        }
    }

    private void diskTrouble() {
        hazard();
        if (world.mishap(0.02)) {
            throw Problem.STORAGE_FAILED.with("the disk is full");
        }
    }

    private void hazard() {
        if (life == null || world.mishap(0.015)) {
            crash();
            throw new World.Crash();
        }
    }
}
