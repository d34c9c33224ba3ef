package org.agoradb.transactions;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.BindableService;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.thread.Chores;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.UnparsedRows;
import org.agoradb.proto.CommitmentGrpc;
import org.agoradb.proto.StepSpec;
import org.agoradb.storage.Edit;
import org.agoradb.storage.Stamp;
import org.agoradb.storage.Storage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A site's part in transactions, as their home and as a participant. */
public final class Transactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Transactions.class);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration READER_PATIENCE = Duration.ofSeconds(30);

    private final SiteId self;
    private final HybridClock clock;
    private final Supplier<List<SiteId>> sitesUp;
    private final GrpcTransport transport;
    private final Decisions decisions;
    private final List<Consumer<Edit>> editListeners = new CopyOnWriteArrayList<>();
    private final Participant participant;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(4, Chores.named("transactions"));

    /** Takes up what was prepared or decided when the site last stopped. */
    public Transactions(
            SiteId self,
            Storage storage,
            Tables tables,
            HybridClock clock,
            Peers peers,
            Supplier<List<SiteId>> sitesUp) {
        this.self = self;
        this.clock = clock;
        this.sitesUp = sitesUp;
        this.transport = new GrpcTransport(peers);
        this.decisions = new Decisions(self, storage.records("decisions"), transport);
        this.participant = new Participant(storage.rows(), tables, clock, transport, threads);
    }

    public List<BindableService> services() {
        return List.of(UnparsedRows.serving(
                new CommitmentService(participant, decisions),
                CommitmentGrpc.getPerformMethod(),
                StepSpec.getDefaultInstance(),
                StepSpec.EDITS_FIELD_NUMBER,
                StepSpec.Edit.INSERTIONS_FIELD_NUMBER));
    }

    /** Starts to settle what is in doubt, now and from here on. */
    public void start() {
        var unused = threads.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            participant.tick();
            decisions.tick();
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.warn("Could not settle transactions; trying again", e);
        }
    }

    /** One in which the site acts for no user, and changes no row. */
    public Transaction begin() {
        return begin(self.asRequester());
    }

    public Transaction begin(String requester) {
        return new Transaction(
                self,
                clock,
                decisions,
                new GrpcTransport(transport.peers(), requester),
                edit -> editListeners.forEach(listener -> listener.accept(edit)));
    }

    /** Tells of each edit that a transaction begun here sends, whether or not it will commit. */
    public void listen(Consumer<Edit> listener) {
        editListeners.add(listener);
    }

    public Oversight oversight() {
        return new Oversight(transport, sitesUp);
    }

    /** {@code changedHands} tells the fragments that may have been elsewhere when the first statement ran. */
    public Viewpoint viewpoint(Predicate<FragmentId> changedHands) {
        return new Viewpoint(clock, transport, sitesUp, changedHands);
    }

    /** A time at or past every acknowledged commit to some fragments, from their owner or an always-current copy. */
    public Timestamp lastCommitAt(SiteId holder, Set<FragmentId> fragments) {
        return Answers.await(transport.readClock(holder, fragments, Timestamp.ORIGIN));
    }

    /** Moves this site's clock past those of the sites that answer, which is the best that is known of one that is gone. */
    public void learnClocks() {
        Answers.await(viewpoint(fragment -> false).forReading(Map.of(), Timestamp.ORIGIN));
    }

    /** A reading of this site's clock that is later than {@code seen}, as is every commit begun here afterwards. */
    public Timestamp after(Timestamp seen) {
        clock.accept(seen);
        return clock.now();
    }

    /** A reading of this site's clock that is past every acknowledged commit to these rows or their definitions. */
    public Timestamp freshClock(Collection<Reading> readings) {
        return Answers.await(participant.freshClock(readings));
    }

    /** Completes when every acknowledged amendment to which this site was party is visible here. */
    public CompletableFuture<Void> freshDefinitions() {
        return participant.freshDefinitions();
    }

    /**
     * Waits until nothing more can commit to these rows at or below the snapshot.
     *
     * @param check may end the wait by throwing
     * @return the stamp of the snapshot's own writes at this site, if it has any
     */
    public Optional<Stamp> awaitReadable(Collection<Reading> readings, Snapshot snapshot, Runnable check) {
        long start = System.nanoTime();
        Answers.await(participant.readable(readings, snapshot.at()), () -> {
            check.run();
            if (System.nanoTime() - start > READER_PATIENCE.toNanos()) {
                var unused = freshClock(readings); // Fails if the wait is for a home that is down.
            }
        });
        return snapshot.transaction()
                .filter(id -> snapshot.participants().contains(self))
                .map(id -> participant
                        .stampOf(id)
                        .orElseThrow(
                                () -> Problem.TRANSACTION_LOST.with("site " + self + " no longer has its writes")));
    }

    /** The latest timestamp at or below which nothing more will commit to a fragment. */
    public Timestamp watermark(FragmentId fragment) {
        return participant.watermark(fragment);
    }

    @Override
    public void close() {
        // An interrupt would close Derby's files under it.
        threads.shutdown();
        if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(10))) {
            LOG.warn("Stopping while a transaction is being settled; the next start will finish it");
        }
    }
}
