package org.agoradb.coordinator.choice;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;

/** One bid for each task of a plan, with what they cost and how long they take together. */
public record Deal(Map<TaskId, Bid> winners, Money cost, Duration delay) {
    /** Delays within this share of the fastest are a tie, as estimates are no better than that. */
    private static final int NEAR_TIE_DIVISOR = 20;

    /** The curve under which the best deal is the cheapest that is about as fast as this one. */
    Budget nearTies() {
        return new Budget(List.of(new Budget.Point(cost, delay.plus(delay.dividedBy(NEAR_TIE_DIVISOR)))));
    }
    /** B(delay) − cost, or empty if the deal ends past the curve's last point. */
    public Optional<Money> surplus(Budget budget) {
        return budget.worthAt(delay).map(worth -> worth.minus(cost));
    }

    public boolean fits(Budget budget) {
        return surplus(budget).filter(surplus -> surplus.micros() >= 0).isPresent();
    }

    /** Its winners, with this bid for its task. */
    Map<TaskId, Bid> swapped(Bid bid) {
        Map<TaskId, Bid> others = new HashMap<>(winners);
        others.put(bid.task(), bid);
        return others;
    }
}
