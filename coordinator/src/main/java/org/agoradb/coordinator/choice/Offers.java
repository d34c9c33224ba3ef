package org.agoradb.coordinator.choice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;

/**
 * A plan's lots and the one delay model: a plan's delay is the sum over its strides of the slowest site in each. A
 * site's tasks within a stride add up, and each first waits for its slowest input to cross the network.
 */
public final class Offers {
    private final List<Lot> lots;
    private final Collection<List<Lot>> strides;
    private final SiteId home;
    private final Links links;

    /** The last of the {@code lots} is the one whose rows go to {@code home}. */
    public Offers(List<Lot> lots, SiteId home, Links links) {
        this.lots = lots;
        this.strides = lots.size() == 1
                ? List.of(lots)
                : lots.stream()
                        .collect(groupingBy(Lot::stride, TreeMap::new, Collectors.toList()))
                        .values();
        this.home = home;
        this.links = links;
    }

    public List<Lot> lots() {
        return lots;
    }

    public Deal evaluate(Map<TaskId, Bid> winners) {
        Money cost = winners.values().stream().map(Bid::cost).reduce(Money.ZERO, Money::plus);
        Duration delay = Duration.ZERO;
        for (List<Lot> stride : strides) {
            Map<SiteId, Duration> busy = new HashMap<>();
            for (Lot lot : stride) {
                Bid bid = requireNonNull(winners.get(lot.task()));
                busy.merge(
                        bid.performer(), timeFor(lot, bid, task -> requireNonNull(winners.get(task))), Duration::plus);
            }
            delay = delay.plus(Collections.max(busy.values()));
        }
        return new Deal(winners, cost, delay);
    }

    /**
     * The least-delay collection of bids in each stride. That is multiprocessor scheduling, so this takes the usual
     * rule: tasks with the least choice first, then the longest, each to the site that would finish it soonest.
     */
    public Deal fastest() {
        Comparator<Lot> hardestFirst = Comparator.<Lot>comparingInt(
                        lot -> lot.bids().size())
                .thenComparing(lot -> lot.bids().get(0).delay(), Comparator.reverseOrder());
        Map<TaskId, Bid> winners = new HashMap<>();
        for (List<Lot> stride : strides) {
            Map<SiteId, Duration> busy = new HashMap<>();
            for (Lot lot : stride.stream().sorted(hardestFirst).toList()) {
                Function<Bid, Duration> finish = bid -> busy.getOrDefault(bid.performer(), Duration.ZERO)
                        .plus(timeFor(lot, bid, task -> requireNonNull(winners.get(task))));
                Bid soonest =
                        Collections.min(lot.bids(), Comparator.comparing(finish).thenComparing(Bid::cost));
                busy.put(soonest.performer(), finish.apply(soonest));
                winners.put(lot.task(), soonest);
            }
        }
        return evaluate(winners);
    }

    Deal cheapest() {
        Comparator<Bid> byPrice = Comparator.comparing(Bid::cost).thenComparing(Bid::delay);
        return evaluate(lots.stream().collect(toMap(Lot::task, lot -> Collections.min(lot.bids(), byPrice))));
    }

    /** How long a bid keeps its site busy, given the winners of the lot's inputs. */
    Duration timeFor(Lot lot, Bid bid, Function<TaskId, Bid> winners) {
        Duration slowestInput = Duration.ZERO;
        for (Lot.Shipment input : lot.inputs()) {
            SiteId producer = winners.apply(input.producer()).performer();
            Duration transfer = transfer(producer, bid.performer(), input.bytes());
            if (transfer.compareTo(slowestInput) > 0) {
                slowestInput = transfer;
            }
        }
        Duration time = slowestInput.plus(bid.delay());
        boolean last = lot.task().equals(lots.get(lots.size() - 1).task());
        if (last) {
            // The result goes home by way of each contractor.
            SiteId to = home;
            for (SiteId from : bid.chain()) {
                time = time.plus(transfer(from, to, lot.resultBytes()));
                to = from;
            }
        }
        return time;
    }

    private Duration transfer(SiteId from, SiteId to, double bytes) {
        return from.equals(to) ? Duration.ZERO : links.transfer(from, to, bytes);
    }
}
