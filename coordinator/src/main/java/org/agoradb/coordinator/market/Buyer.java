package org.agoradb.coordinator.market;

import java.time.Duration;
import java.util.function.Supplier;
import org.agoradb.broker.OrderLines;
import org.agoradb.coordinator.quality.Rules;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.wire.Peers;

/** Buys queries for this site's clients. */
public record Buyer(Auctioneer auctioneer, Peers peers, OrderLines lines, Books books, Supplier<Rules> rules) {

    /** Returns once the query has its first rows, or is known to have none. */
    public Run buy(Query query, Duration planning, Terms terms, Writer session, Cancellation cancellation) {
        Run run = new Run(auctioneer.origin(terms), terms, planning, books, auctioneer.reputations());
        run.open();
        try {
            new Procurement(this, query, run, session, cancellation).complete();
            return run;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            run.fail(AgoraException.of(e));
            throw e;
        }
    }
}
