package org.agoradb.coordinator.market;

import java.time.Duration;
import java.util.Optional;
import org.agoradb.core.market.Budget;

/**
 * Who is buying what, and what an answer is worth to them. With no budget, the fastest plan wins.
 *
 * @param staleness how old a snapshot will do
 */
public record Terms(
        String requester,
        String statement,
        Optional<Budget> budget,
        Protocol protocol,
        Selection selection,
        Duration staleness) {

    /** The same, but for a snapshot that misses no acknowledged commit. */
    public Terms fresh() {
        return new Terms(requester, statement, budget, protocol, selection, Duration.ZERO);
    }

    public enum Protocol {
        AUTO,
        BID,
        ORDER
    }

    public enum Selection {
        GREEDY,
        PARETO
    }
}
