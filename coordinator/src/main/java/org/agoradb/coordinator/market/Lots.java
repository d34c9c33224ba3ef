package org.agoradb.coordinator.market;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.agoradb.broker.Reputations;
import org.agoradb.coordinator.choice.Lot;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;
import org.agoradb.yellowpages.YellowPages;

/** Turns a round's bids into offers, by adding what the home site knows: sizes, links and who is habitually late. */
public final class Lots {
    /** What a link is taken to carry. Its latency is measured. */
    private static final double BYTES_PER_SECOND = 125e6;

    private final YellowPages yellowPages;
    private final Statistics statistics;
    private final Reputations reputations = new Reputations(Ticker.systemTicker());

    public Lots(YellowPages yellowPages, Statistics statistics) {
        this.yellowPages = yellowPages;
        this.statistics = statistics;
    }

    SiteId home() {
        return yellowPages.directory().self();
    }

    Reputations reputations() {
        return reputations;
    }

    Effort effort(Task task) {
        return Effort.of(task, statistics);
    }

    /** Empty if some task has no bid. */
    Optional<Offers> offers(StridedPlan plan, Function<TaskId, List<Bid>> bids) {
        List<Lot> lots = new ArrayList<>();
        for (Task task : plan.tasks()) {
            List<Bid> expected =
                    bids.apply(task.id()).stream().map(reputations::expected).toList();
            if (expected.isEmpty()) {
                return Optional.empty();
            }
            double resultBytes = task.output().routes().isEmpty() ? new Estimator(statistics).bytes(task.plan()) : 0;
            lots.add(new Lot(task.id(), task.stride(), shipments(task), resultBytes, expected));
        }
        Map<SiteId, Duration> trips = new HashMap<>();
        Function<SiteId, Duration> trip = site -> trips.computeIfAbsent(site, yellowPages::roundTrip);
        return Optional.of(
                new Offers(lots, home(), (from, to, bytes) -> transfer(trip.apply(from), trip.apply(to), bytes)));
    }

    private static List<Lot.Shipment> shipments(Task task) {
        Map<Integer, Double> bytes = new HashMap<>();
        for (Receive receive : task.plan().all(Receive.class)) {
            bytes.put(receive.exchange(), receive.rows() * Estimator.width(receive.columns()));
        }
        return task.inputs().stream()
                .flatMap(input -> input.producers().stream()
                        .map(producer -> new Lot.Shipment(
                                producer,
                                bytes.getOrDefault(input.exchange(), 0.0)
                                        / input.producers().size())))
                .toList();
    }

    /** Only the links from here are measured, so two other sites are taken to be as far apart as the farther is from here. */
    private static Duration transfer(Duration tripToSender, Duration tripToReceiver, double bytes) {
        return Comparators.max(tripToSender, tripToReceiver).dividedBy(2).plus(Effort.delay(bytes / BYTES_PER_SECOND));
    }
}
