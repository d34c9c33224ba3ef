package org.agoradb.coordinator.choice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Forwarding;

/**
 * A plan's lots and the one delay model: a plan's delay is the sum over its strides of the slowest site in each. A
 * site's tasks within a stride add up, and each first waits for its slowest input to cross the network. Only an {@link Ending} waits for less than the whole stride before it.
 */
public final class Offers {
    private final List<Lot> lots;
    private final Collection<List<Lot>> strides;
    private final SiteId home;
    private final Links links;
    private final Optional<Ending> ending;

    /** The last of the {@code lots} is the one whose rows go to {@code home}. */
    public Offers(List<Lot> lots, SiteId home, Links links) {
        this(lots, home, links, Optional.empty());
    }

    public Offers(List<Lot> lots, SiteId home, Links links, Optional<Ending> ending) {
        this.ending = ending;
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
        if (ending.isEmpty() || !ending.get().forwarding().isLimited()) {
            return new Deal(winners, cost, schedule(winners, (task, at) -> {}));
        }
        Map<TaskId, Duration> doneAt = new HashMap<>();
        schedule(winners, doneAt::put);
        Duration satisfied = ending.get()
                .forwarding()
                .satisfiedAt(ending.get().rows().entrySet().stream()
                        .map(producer -> new Forwarding.Supply(
                                requireNonNull(doneAt.get(producer.getKey())), producer.getValue()))
                        .toList());
        return new Deal(winners, cost, satisfied.plus(timeFor(last(), winners)));
    }

    /** The delay to a deal's first row. */
    public Duration firstRow(Deal deal) {
        Map<TaskId, Bid> winners = deal.winners();
        Lot last = last();
        Bid lastBid = requireNonNull(winners.get(last.task()));
        // One row pays a link's latency, and next to nothing for its size.
        Lot oneRow = new Lot(
                last.task(),
                last.stride(),
                ending.isEmpty()
                        ? last.inputs()
                        : last.inputs().stream()
                                .map(input -> new Lot.Shipment(input.producer(), 0))
                                .toList(),
                0,
                last.bids());
        Map<TaskId, Duration> doneAt = new HashMap<>();
        Duration inputs = schedule(winners, doneAt::put).minus(timeFor(last, winners));
        if (ending.filter(end -> end.forwarding().skipped() == 0).isPresent()) {
            for (TaskId producer : ending.get().rows().keySet()) {
                inputs = Comparators.min(
                        inputs,
                        requireNonNull(doneAt.get(producer))
                                .minus(requireNonNull(winners.get(producer)).lead()));
            }
        }
        return Comparators.min(
                deal.delay(), inputs.plus(timeFor(oneRow, winners)).minus(lastBid.lead()));
    }

    /** What would be on offer if each task had only a share of its work. */
    public Offers forShares(ToDoubleFunction<TaskId> shares) {
        return new Offers(lots.stream().map(lot -> lot.forShares(shares)).toList(), home, links, ending);
    }

    /** Gives when the last stride ends, and tells when each task's site is done with that task's stride. */
    private Duration schedule(Map<TaskId, Bid> winners, BiConsumer<TaskId, Duration> doneAt) {
        Duration delay = Duration.ZERO;
        for (List<Lot> stride : strides) {
            Map<SiteId, Duration> busy = new HashMap<>();
            for (Lot lot : stride) {
                busy.merge(requireNonNull(winners.get(lot.task())).performer(), timeFor(lot, winners), Duration::plus);
            }
            for (Lot lot : stride) {
                doneAt.accept(
                        lot.task(),
                        delay.plus(requireNonNull(
                                busy.get(requireNonNull(winners.get(lot.task())).performer()))));
            }
            delay = delay.plus(Collections.max(busy.values()));
        }
        return delay;
    }

    private Lot last() {
        return lots.get(lots.size() - 1);
    }

    private Duration timeFor(Lot lot, Map<TaskId, Bid> winners) {
        return timeFor(lot, requireNonNull(winners.get(lot.task())), task -> requireNonNull(winners.get(task)));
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
        if (lot.task().equals(last().task())) {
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
