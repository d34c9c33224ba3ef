package org.agoradb.transactions;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Edit;

/** A transaction as its home site runs it, from one thread, though any may abort it. Closing one that was not asked to commit aborts it. */
public final class Transaction implements AutoCloseable {
    /** How many steps a branch has been sent, and the answer to the last. */
    private record Progress(int steps, CompletableFuture<Timestamp> answer) {}

    private static final Progress UNTOUCHED = new Progress(0, completedFuture(Timestamp.ORIGIN));

    private final TransactionId id;
    private final HybridClock clock;
    private final Decisions decisions;
    private final Transport transport;
    private final Consumer<Edit> sending;
    private final Map<SiteId, Progress> branches = new ConcurrentSkipListMap<>();
    private boolean amends;

    /** Set by whichever comes first, the point of no return or an abort. */
    private final AtomicBoolean decided = new AtomicBoolean();

    Transaction(SiteId home, HybridClock clock, Decisions decisions, Transport transport, Consumer<Edit> sending) {
        this.sending = sending;
        this.id = new TransactionId(home, clock.now().micros());
        this.clock = clock;
        this.decisions = decisions;
        this.transport = transport;
        decisions.begin(id);
    }

    /** The commits up to a time, with the work that this transaction has sent so far. */
    public Snapshot snapshot(Timestamp at) {
        return new Snapshot(at, Optional.of(id), Set.copyOf(branches.keySet()));
    }

    /** Sends work to a site, after what was sent there before. It gives the site's clock; if it fails, so will the commit. */
    public CompletableFuture<Timestamp> send(SiteId site, Work work) {
        return step(site, work, Step.Then.WAIT);
    }

    /** Commits, taking the last of the work along so that a small transaction needs no other message. */
    public CompletableFuture<?> commit(Map<SiteId, Work> last) {
        last.keySet().forEach(site -> branches.putIfAbsent(site, UNTOUCHED));
        amends |= last.values().stream().anyMatch(work -> work.amendment().isPresent());
        // An amendment and its rows are stored in two writes, which only a prepared branch makes atomic.
        if (branches.size() == 1 && !amends) {
            SiteId site = branches.keySet().iterator().next();
            return commitInOnePhase(site, last.getOrDefault(site, Work.NONE));
        }
        return commitInTwoPhases(last);
    }

    private CompletableFuture<?> commitInOnePhase(SiteId site, Work work) {
        return branches.getOrDefault(site, UNTOUCHED).answer().thenCompose(earlier -> {
            passPointOfNoReturn();
            return step(site, work, Step.Then.COMMIT).handle((at, failure) -> {
                decisions.forget(id);
                if (failure == null) {
                    // It is too late to refuse a wild clock, but not to keep it from spreading.
                    if (clock.isPlausible(at)) {
                        clock.observe(at);
                    }
                    return at;
                }
                throw Answers.cause(failure) instanceof Transport.Unanswered
                        ? Problem.OUTCOME_UNKNOWN.with("site " + site + " stopped answering")
                        : Answers.cause(failure);
            });
        });
    }

    private CompletableFuture<?> commitInTwoPhases(Map<SiteId, Work> last) {
        Set<SiteId> participants = new LinkedHashSet<>(branches.keySet());
        List<CompletableFuture<Timestamp>> votes = participants.stream()
                .map(site -> step(site, last.getOrDefault(site, Work.NONE), Step.Then.PREPARE))
                .toList();
        return Answers.all(votes).thenCompose(prepareTimes -> {
            prepareTimes.forEach(clock::accept);
            passPointOfNoReturn();
            if (participants.isEmpty()) {
                decisions.forget(id);
                return completedFuture(null);
            }
            return decisions.commit(id, new Decisions.Commit(Collections.max(prepareTimes), participants));
        });
    }

    private void passPointOfNoReturn() {
        if (!decided.compareAndSet(false, true)) {
            throw Problem.TRANSACTION_LOST.with("it was aborted before it could commit");
        }
    }

    private CompletableFuture<Timestamp> step(SiteId site, Work work, Step.Then then) {
        amends |= work.amendment().isPresent();
        work.edits().forEach(sending);
        Progress before = branches.getOrDefault(site, UNTOUCHED);
        CompletableFuture<Timestamp> answer = before.answer()
                .thenCompose(earlier -> transport.perform(site, new Step(id, before.steps(), clock.now(), work, then)));
        branches.put(site, new Progress(before.steps() + 1, answer));
        return answer;
    }

    /**
     * Aborts, unless it is too late for that. Completes when the participants that can be reached have let go of their
     * rows; the others will ask.
     */
    public CompletableFuture<?> abort() {
        if (!decided.compareAndSet(false, true)) {
            return completedFuture(null);
        }
        decisions.forget(id);
        return CompletableFuture.allOf(branches.keySet().stream()
                        .map(site -> transport.settle(site, id, new Outcome.Aborted()))
                        .toArray(CompletableFuture[]::new))
                .exceptionally(unheard -> null);
    }

    @Override
    public void close() {
        abort().join();
    }
}
