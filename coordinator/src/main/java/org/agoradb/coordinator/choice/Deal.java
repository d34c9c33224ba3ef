package org.agoradb.coordinator.choice;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;

/** One bid for each task of a plan, with what they cost and how long they take together. */
public record Deal(Map<TaskId, Bid> winners, Money cost, Duration delay) {
    /** B(delay) − cost, or empty if the deal ends past the curve's last point. */
    public Optional<Money> surplus(Budget budget) {
        return budget.worthAt(delay).map(worth -> worth.minus(cost));
    }

    public boolean fits(Budget budget) {
        return surplus(budget).filter(surplus -> surplus.micros() >= 0).isPresent();
    }
}
