package org.agoradb.transactions;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.UnsettledList;
import org.agoradb.storage.Edit;
import org.agoradb.storage.Ending;
import org.agoradb.storage.RowStore;
import org.agoradb.storage.Stamp;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A site's side of the transactions that write to it, and what its readers must know about them. */
final class Participant {
    private static final Logger LOG = LoggerFactory.getLogger(Participant.class);

    private final RowStore rows;

    private final Tables tables;
    private final HybridClock clock;
    private final Transport transport;
    private final Executor executor;
    private final Branches branches;

    /** Takes up the branches that were prepared when the site last stopped. */
    Participant(RowStore rows, Tables tables, HybridClock clock, Transport transport, Executor executor) {
        this.rows = rows;
        this.tables = tables;
        this.clock = clock;
        this.transport = transport;
        this.executor = executor;
        this.branches = new Branches(clock);
        rows.prepared().forEach((stamp, note) -> branches.restore(Messages.branch(stamp, note)));
        tables.recover(amendmentsInDoubt());
    }

    /**
     * A reading of this site's clock that is past every acknowledged commit to these rows or their definitions. A
     * transaction that is only prepared here may have been acknowledged at a later time than this clock shows, so its
     * home is asked first.
     */
    CompletableFuture<Timestamp> freshClock(Collection<Reading> readings) {
        return askAfterPrepared(branch -> readings.stream()
                        .anyMatch(reading -> branch.amends(reading.fragment()) || branch.affects(reading)))
                .thenApply(asked -> clock.now());
    }

    /**
     * A time at or past every acknowledged commit: the latest to these fragments or, given none, this site's clock.
     *
     * @param settledTo nothing more will commit to the fragments at or below this
     */
    CompletableFuture<Timestamp> pastCommits(Collection<FragmentId> fragments, Timestamp settledTo) {
        if (fragments.isEmpty()) {
            return askAfterPrepared(branch -> true).thenApply(asked -> clock.now());
        }
        List<Reading> readings = fragments.stream().map(Reading::whole).toList();
        return freshClock(readings)
                .thenCompose(now -> readable(readings, settledTo))
                .thenApply(settled -> {
                    Timestamp last = fragments.stream().map(rows::lastCommit).reduce(Timestamp.ORIGIN, Timestamp::max);
                    fragments.forEach(tables::requireCurrent);
                    return last;
                });
    }

    UnsettledList unsettled() {
        return branches.list();
    }

    Optional<Stamp> stampOf(TransactionId id) {
        return branches.find(id).map(branch -> branch.stamp);
    }

    /** Completes when every acknowledged amendment to which this site was party is visible here. */
    CompletableFuture<Void> freshDefinitions() {
        return askAfterPrepared(branch -> branch.amendment.isPresent());
    }

    /** Completes when nothing more can commit to these rows at or below the snapshot. */
    CompletableFuture<Void> readable(Collection<Reading> readings, Timestamp snapshot) {
        return Branches.allSettled(branches.endingBy(snapshot).stream()
                .filter(branch -> readings.stream().anyMatch(branch::affects)));
    }

    /** The latest timestamp at or below which nothing more will commit to a fragment. */
    Timestamp watermark(FragmentId fragment) {
        return branches.watermark(fragment);
    }

    /** The amendments whose outcome this site has yet to learn. */
    private List<Amendment> amendmentsInDoubt() {
        return branches.prepared().stream()
                .flatMap(branch -> branch.amendment.stream())
                .toList();
    }

    CompletableFuture<Timestamp> perform(Step step) {
        Branch branch = branches.admit(step);
        CompletableFuture<Void> turn =
                step.work().amendment().isPresent() ? branches.writersGone(branch) : completedFuture(null);
        return turn.isDone()
                ? completedFuture(carryOut(branch, step))
                : CompletableFuture.anyOf(turn, branch.settled)
                        .thenApplyAsync(gone -> carryOut(branch, step), executor);
    }

    private Timestamp carryOut(Branch branch, Step step) {
        synchronized (branch) {
            if (branch.settled.isDone()) {
                throw branch.isOutwaited()
                        ? Problem.WRITE_CONFLICT.with("an open transaction has written to the table")
                        : Problem.TRANSACTION_LOST.with("it was given up before its work was done");
            }
            try {
                step.work().amendment().ifPresent(tables::stage);
                return write(branch, step);
            } catch (RuntimeException | OutOfMemoryError e) {
                // Safe even while preparing: the home cannot commit without this branch's answer.
                settle(branch, new Outcome.Aborted());
                throw e;
            }
        }
    }

    private Timestamp write(Branch branch, Step step) {
        Map<TableId, TableDefinition> definitions = new HashMap<>();
        for (Edit edit : step.work().edits()) {
            definitions.put(edit.fragment().table(), tables.definitionFor(edit, branch.amendment));
        }
        Timestamp at = step.then() == Step.Then.WAIT ? clock.now() : branches.beginEnding(branch, step.then());
        Ending ending = switch (step.then()) {
            case WAIT -> new Ending.None();
            case PREPARE -> new Ending.Prepare(Messages.note(branch));
            case COMMIT -> new Ending.Commit(at);
        };
        rows.write(
                branch.stamp, step.work().snapshot(), definitions, step.work().edits(), ending);
        branch.written = step.then() != Step.Then.WAIT;
        if (step.then() == Step.Then.COMMIT) {
            end(branch);
        }
        return at;
    }

    /** Applies an outcome. Hearing it twice, or for a branch that never opened, does no harm. */
    void settle(TransactionId id, Outcome outcome) {
        if (!(outcome instanceof Outcome.Undecided)) {
            branches.find(id).ifPresentOrElse(branch -> settle(branch, outcome), () -> branches.end(id));
        }
    }

    private void settle(Branch branch, Outcome outcome) {
        synchronized (branch) {
            if (branch.settled.isDone()) {
                return;
            }
            if (outcome instanceof Outcome.Committed committed) {
                clock.observe(committed.at());
                branch.amendment.ifPresent(tables::commit);
                rows.commit(branch.stamp, committed.at());
            } else {
                rows.abort(branch.stamp);
                branch.amendment.ifPresent(tables::abort);
            }
            end(branch);
        }
    }

    private void end(Branch branch) {
        branches.end(branch.id);
        branch.settled.complete(null);
    }

    /** Asks after the branches that have gone quiet. One that is not prepared is given up if its home is silent. */
    void tick() {
        branches.outwaited().forEach(this::abandonUnlessPrepared);
        for (TransactionId id : branches.overdue()) {
            var unused = askAfter(id).exceptionally(failure -> {
                LOG.debug("Transaction {} is still unsettled", id, failure);
                branches.find(id).ifPresent(this::abandonUnlessPrepared);
                return null;
            });
        }
    }

    private void abandonUnlessPrepared(Branch branch) {
        synchronized (branch) {
            if (!branch.prepared) {
                settle(branch, new Outcome.Aborted());
            }
        }
    }

    private CompletableFuture<Void> askAfterPrepared(Predicate<Branch> concerned) {
        return CompletableFuture.allOf(branches.prepared().stream()
                .filter(concerned)
                .map(branch -> askAfter(branch.id))
                .toArray(CompletableFuture[]::new));
    }

    private CompletableFuture<Void> askAfter(TransactionId id) {
        return transport
                .inquire(id)
                .exceptionally(failure -> {
                    throw Problem.IN_DOUBT.with(id.home());
                })
                .thenCompose(outcome -> outcome instanceof Outcome.Undecided
                        ? completedFuture(null)
                        : CompletableFuture.runAsync(() -> settle(id, outcome), executor));
    }
}
