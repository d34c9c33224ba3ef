package org.agoradb.coordinator.market;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;

/** The rule of {@code protocol = auto}: skip the auction where it would cost more than it could save. */
final class Shortcut {
    /** What fresh bids are taken to save, at best, of work whose prices were heard seconds ago. */
    private static final double SAVED_SHARE = 0.25;

    private Shortcut() {}

    /** Whether a plan that has not been to auction lately has no use for one. */
    static boolean leavesNoChoice(StridedPlan plan, Terms terms) {
        return (terms.budget().isEmpty() || readsByKey(plan))
                && plan.tasks().stream().allMatch(task -> task.holders().size() == 1);
    }

    /** There is no cheaper place for that than its holder, and the order itself keeps to the budget. */
    static boolean readsByKey(StridedPlan plan) {
        Task task = plan.last();
        return plan.tasks().size() == 1
                && task.work() == Task.Work.SCAN
                && task.scans().stream().allMatch(scan -> scan.lookup().isPresent());
    }

    /** Whether a deal that is guessed from a recent auction should be ordered, when an auction takes so long. */
    static boolean pays(Purchase guess, Optional<Budget> budget, Duration auction) {
        // Under a budget, work beside the data competes with gathering the rows elsewhere.
        List<Bid> contested = guess.plan().tasks().stream()
                .filter(task -> task.holders().size() != 1 || (budget.isPresent() && task.work() != Task.Work.SCAN))
                .map(guess::winner)
                .toList();
        if (budget.isEmpty()) {
            return SAVED_SHARE
                            * contested.stream()
                                    .mapToDouble(bid -> bid.delay().toNanos())
                                    .sum()
                    <= auction.toNanos();
        }
        Money now = budget.get().worthAt(guess.deal().delay()).orElse(Money.ZERO);
        Money later = budget.get().worthAt(guess.deal().delay().plus(auction)).orElse(Money.ZERO);
        return SAVED_SHARE
                        * contested.stream()
                                .mapToDouble(bid -> bid.cost().micros())
                                .sum()
                < now.minus(later).micros();
    }
}
