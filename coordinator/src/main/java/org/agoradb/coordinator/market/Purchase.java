package org.agoradb.coordinator.market;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.agoradb.broker.Round;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Quote;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.Contract;

/**
 * A plan, with the bid that is taken for each of its tasks.
 *
 * @param deal with the delays that the home site expects, which are longer than promised for a site that is often late
 */
public record Purchase(StridedPlan plan, Round round, Deal deal, Coverage coverage) {

    /** The bid as its site made it. */
    public Bid winner(Task task) {
        Bid taken = requireNonNull(deal.winners().get(task.id()));
        for (Quote quote : round.quotes(task.id())) {
            if (quote instanceof Bid bid && taken.isLike(bid)) {
                return bid;
            }
        }
        throw new IllegalStateException("the deal has a bid that its round lacks");
    }

    /** The snapshot of the winner that lags most, which the whole query must then read. */
    Optional<Timestamp> asOf() {
        return deal.winners().values().stream()
                .flatMap(bid -> bid.asOf().stream())
                .min(Comparator.naturalOrder());
    }

    /**
     * For each winning site, its contract, from one that has what they all share. An order's limits share out what the
     * answer is worth, in proportion to the prices that are expected.
     */
    Map<SiteId, Contract> contracts(Contract shared, Optional<Budget> budget, boolean mayDecline) {
        Contract.Builder blank = shared.toBuilder();
        deal.winners()
                .forEach((task, bid) ->
                        blank.putWinners(task.number(), bid.performer().name()));
        Map<SiteId, Contract.Builder> contracts = new TreeMap<>();
        for (Task task : plan.tasks()) {
            Bid bid = winner(task);
            Contract.Item.Builder item = round.item(bid)
                    .setReplaceable(mayDecline
                            && round.quotes(task.id()).size() > 1
                            && round.bids(task.id()).stream()
                                    .anyMatch(other -> !other.performer().equals(bid.performer())));
            if (round.isGuessed()) {
                item.getOrderBuilder().setDelayNanos(bid.delay().toNanos());
                budget.flatMap(curve -> curve.worthAt(deal.delay()))
                        .ifPresent(worth -> item.getOrderBuilder().setMostMicros((long) (worth.micros() * share(bid))));
            }
            contracts.computeIfAbsent(bid.site(), site -> blank.clone()).addItems(item);
        }
        return Maps.transformValues(contracts, Contract.Builder::build);
    }

    private double share(Bid bid) {
        return (bid.cost().micros() + 1.0)
                / ((double) deal.cost().micros() + deal.winners().size());
    }
}
