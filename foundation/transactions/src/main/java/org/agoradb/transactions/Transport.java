package org.agoradb.transactions;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.Timestamp;

/**
 * Carries the protocol's messages. One may arrive though its sender saw a failure; the sender then sees an {@link
 * Unanswered}. Any other failure means that the message had no effect.
 */
interface Transport {
    /** Completes with the participant's clock, which after a last step is its prepare or commit time. */
    CompletableFuture<Timestamp> perform(SiteId participant, Step step);

    CompletableFuture<Void> settle(SiteId participant, TransactionId transaction, Outcome outcome);

    CompletableFuture<Outcome> inquire(TransactionId transaction);

    /**
     * A time at or past every commit that a site has acknowledged: to these fragments or, given none, to any.
     *
     * @param settledTo the site first makes sure that nothing more will commit to the fragments at or below this
     */
    CompletableFuture<Timestamp> readClock(SiteId site, Set<FragmentId> fragments, Timestamp settledTo);

    /** No answer came, and the message may or may not have been acted on. */
    final class Unanswered extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unanswered(Throwable cause) {
            super(cause);
        }
    }
}
