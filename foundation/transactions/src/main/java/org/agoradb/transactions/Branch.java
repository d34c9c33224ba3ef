package org.agoradb.transactions;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Stamp;

/**
 * A transaction's part at one site. Its monitor keeps its steps and its settlement in single file; the fields that other
 * transactions look at are guarded by {@link Branches}.
 */
final class Branch {
    /** For how many ticks an amendment waits for open transactions, while it keeps new ones out. */
    private static final int AMENDMENT_PATIENCE = 5;

    private static final int HAND_OVER_PATIENCE = 1;

    final TransactionId id;
    final Stamp stamp;
    final Set<FragmentId> fragments = new HashSet<>();
    final CompletableFuture<Void> settled = new CompletableFuture<>();
    Optional<Amendment> amendment = Optional.empty();

    /** The least timestamp at which it can commit, once it has begun to prepare. */
    Timestamp earliestCommit = Timestamp.END;

    /** Whether its home decides its outcome and may have told a client already. */
    boolean prepared;

    /** Incomplete while its amendment waits for earlier writers. */
    CompletableFuture<Void> turn = CompletableFuture.completedFuture(null);

    /** Whether all its writes are in storage. */
    volatile boolean written;

    int ticksWaited;
    int nextSequence;
    boolean overdue;

    Branch(TransactionId id, Stamp stamp) {
        this.id = id;
        this.stamp = stamp;
    }

    boolean amends(FragmentId fragment) {
        return amendment.isPresent() && amendment.get().concerns(fragment);
    }

    boolean isOutwaited() {
        return ticksWaited > (handsOver() ? HAND_OVER_PATIENCE : AMENDMENT_PATIENCE);
    }

    boolean handsOver() {
        return amendment.isPresent() && !amendment.get().fragments().isEmpty();
    }

    /** Whether it may have changed what is read, or who answers for it. For a branch that has begun to end, and so takes no more steps. */
    boolean affects(Reading reading) {
        return (handsOver() && amends(reading.fragment()))
                || (fragments.contains(reading.fragment())
                        && (!written || reading.writtenBy().test(stamp)));
    }
}
