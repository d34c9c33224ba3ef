package org.agoradb.coordinator.quality;

import java.time.Duration;
import java.util.Optional;
import org.agoradb.core.market.Budget;

/** What a query's user asked for, against which its forecast is held. */
public record Goals(String requester, Optional<Budget> budget, Optional<Duration> firstRowWithin, double minCoverage) {
    /** The end of the curve, past which an answer is worth nothing. */
    Optional<Duration> deadline() {
        return budget.map(curve -> curve.points().get(curve.points().size() - 1).delay());
    }
}
