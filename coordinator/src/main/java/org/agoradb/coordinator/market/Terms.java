package org.agoradb.coordinator.market;

import java.time.Duration;
import java.util.Optional;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.quality.Goals;
import org.agoradb.core.market.Budget;

/**
 * Who is buying what, and what an answer is worth to them. With no budget, the fastest plan wins.
 *
 * @param staleness how old a snapshot will do
 * @param minCoverage the share of each table's fragments that the answer must take in
 */
public record Terms(
        String requester,
        String statement,
        Optional<Budget> budget,
        Protocol protocol,
        Selection selection,
        Duration staleness,
        double minCoverage,
        Optional<Duration> firstRowWithin) {

    /** The same, but for a snapshot that misses no acknowledged commit. */
    public Terms fresh() {
        return new Terms(requester, statement, budget, protocol, selection, Duration.ZERO, minCoverage, firstRowWithin);
    }

    /** What is stored is made from all the rows, as they are now, and no client waits for the first. */
    public Terms forWriting() {
        return new Terms(requester, statement, budget, protocol, selection, Duration.ZERO, 1, Optional.empty());
    }

    /** The same with no bound on cost or delay. The user still pays no more than the curve. */
    Terms unbounded() {
        return new Terms(
                requester, statement, Optional.empty(), protocol, selection, staleness, minCoverage, Optional.empty());
    }

    /** Whether a deal may be bought, going by the delay to its last row alone. */
    boolean surelyAllows(Deal deal) {
        return budget.map(deal::fits).orElse(true)
                && firstRowWithin
                        .map(limit -> deal.delay().compareTo(limit) <= 0)
                        .orElse(true);
    }

    Goals goals() {
        return new Goals(requester, budget, firstRowWithin, minCoverage);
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
