package org.agoradb.transactions;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.Timestamp;

/**
 * Passes fragments to holders that have nearly all their rows already, in one transaction.
 *
 * <p>First the owners raise a <em>fence</em>: they turn writers away, let those that are open finish, and tell the time.
 * The new holders fetch the commits up to that time, and then all parties commit. An owner that restarts or gives up in
 * between has lowered its fence, and so refuses to prepare. The commit's time is past every snapshot that an owner has
 * served, and the new holders' clocks move past it.
 */
public final class HandOver {
    /** One change of hands. */
    public interface Terms {
        Set<SiteId> owners();

        /** Every site that must record it, the owners too. */
        Set<SiteId> parties();

        /** What a party is asked: at last with the fence's time, so that it refuses if it lacks a commit up to then. */
        Amendment amendment(Optional<Timestamp> fence);
    }

    private HandOver() {}

    /** If this fails, the transaction must be aborted. {@code catchUp} brings the new holders up to a time. */
    public static CompletableFuture<?> run(
            Transaction transaction, Terms terms, Function<Timestamp, CompletableFuture<?>> catchUp) {
        Work fencing = Work.amending(terms.amendment(Optional.empty()));
        List<CompletableFuture<Timestamp>> fences = terms.owners().stream()
                .map(owner -> transaction.send(owner, fencing))
                .toList();
        return Answers.all(fences).thenCompose(times -> {
            Timestamp fence = times.stream().reduce(Timestamp.ORIGIN, Timestamp::max);
            Work last = Work.amending(terms.amendment(Optional.of(fence)));
            return catchUp.apply(fence)
                    .thenCompose(caughtUp -> transaction.commit(Maps.asMap(terms.parties(), party -> last)));
        });
    }
}
