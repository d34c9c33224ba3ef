package org.agoradb.transactions;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.UnsettledList;
import org.agoradb.storage.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * The unsettled branches at a site, and who must yield to whom. The clock is read under the same monitor that marks a
 * branch as preparing, so a reader either sees that mark or has pushed the branch's timestamp past its own snapshot.
 */
final class Branches {
    private static final int REMEMBERED_ENDINGS = 10_000;

    private final HybridClock clock;
    private final Map<TransactionId, Branch> open = new LinkedHashMap<>();

    /** Keeps a first step that was repeated, or overtaken by its abort, from opening a branch. */
    private final Set<TransactionId> ended = new LinkedHashSet<>();

    Branches(HybridClock clock) {
        this.clock = clock;
    }

    synchronized void restore(Branch branch) {
        open.put(branch.id, branch);
    }

    synchronized Optional<Branch> find(TransactionId id) {
        return Optional.ofNullable(open.get(id));
    }

    /** Admits a step to its branch, claiming the tables and names that it touches. */
    synchronized Branch admit(Step step) {
        TransactionId id = step.transaction();
        Branch known = open.get(id);
        if (ended.contains(id) || step.sequence() != (known == null ? 0 : known.nextSequence)) {
            throw Problem.TRANSACTION_LOST.with("a site that it wrote to has restarted, or given it up");
        }
        if (open.values().stream()
                .anyMatch(other -> !other.id.equals(id) && blocks(other, step.work()) && !waitsFor(other, known))) {
            throw Problem.WRITE_CONFLICT.with(
                    "another transaction is changing a definition, or moving a fragment, that this one needs");
        }
        clock.accept(step.clock());
        Branch branch = open.computeIfAbsent(
                id, unused -> new Branch(id, new Stamp(clock.now().micros())));
        branch.nextSequence++;
        branch.overdue = false;
        branch.amendment = branch.amendment.or(step.work()::amendment);
        step.work().edits().forEach(edit -> branch.fragments.add(edit.fragment()));
        return branch;
    }

    /** A hand-over lets the writers that it is waiting for finish their work. */
    private static boolean waitsFor(Branch other, @Nullable Branch writer) {
        return other.handsOver() && writer != null && writer.fragments.stream().anyMatch(other::amends);
    }

    private static boolean blocks(Branch other, Work work) {
        return other.amendment.isPresent()
                && (work.amendment().filter(other.amendment.get()::clashesWith).isPresent()
                        || work.edits().stream().anyMatch(edit -> other.amends(edit.fragment())));
    }

    /** Completes when the writers that were there before an amendment have left. New ones are turned away. */
    synchronized CompletableFuture<Void> writersGone(Branch amending) {
        amending.turn = allSettled(open.values().stream()
                .filter(other -> !other.id.equals(amending.id)
                        && other.fragments.stream().anyMatch(amending::amends)));
        return amending.turn;
    }

    synchronized Timestamp beginEnding(Branch branch, Step.Then then) {
        branch.earliestCommit = clock.now();
        branch.prepared = then == Step.Then.PREPARE;
        return branch.earliestCommit;
    }

    synchronized void end(TransactionId id) {
        open.remove(id);
        ended.add(id);
        if (ended.size() > REMEMBERED_ENDINGS) {
            ended.remove(ended.iterator().next());
        }
    }

    synchronized List<Branch> prepared() {
        return open.values().stream().filter(branch -> branch.prepared).toList();
    }

    synchronized UnsettledList list() {
        UnsettledList.Builder list = UnsettledList.newBuilder();
        for (Branch branch : open.values()) {
            UnsettledList.Branch.Builder listed = list.addBranchesBuilder().setTransaction(Messages.encode(branch.id));
            if (branch.prepared) {
                listed.getPreparedAtBuilder().setTime(branch.earliestCommit.micros());
            }
        }
        return list.build();
    }

    /** The branches that have had no step since the call before this one. */
    synchronized List<TransactionId> overdue() {
        List<TransactionId> overdue = open.values().stream()
                .filter(branch -> branch.overdue)
                .map(branch -> branch.id)
                .toList();
        open.values().forEach(branch -> branch.overdue = true);
        return overdue;
    }

    /** The amending branches that have now waited too long for other writers. Each call is a tick. */
    synchronized List<Branch> outwaited() {
        List<Branch> waiting =
                open.values().stream().filter(branch -> !branch.turn.isDone()).toList();
        waiting.forEach(branch -> branch.ticksWaited++);
        return waiting.stream().filter(Branch::isOutwaited).toList();
    }

    /** The only branches that can still commit at or below a snapshot. */
    synchronized List<Branch> endingBy(Timestamp snapshot) {
        clock.accept(snapshot);
        return open.values().stream()
                .filter(branch -> !branch.earliestCommit.isAfter(snapshot))
                .toList();
    }

    synchronized Timestamp watermark(FragmentId fragment) {
        Timestamp next = open.values().stream()
                .filter(branch -> branch.fragments.contains(fragment))
                .map(branch -> branch.earliestCommit)
                .reduce(clock.now(), (one, other) -> one.isAfter(other) ? other : one);
        return next.previous();
    }

    static CompletableFuture<Void> allSettled(Stream<Branch> awaited) {
        return CompletableFuture.allOf(awaited.map(branch -> branch.settled).toArray(CompletableFuture[]::new));
    }
}
