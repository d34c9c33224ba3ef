package org.agoradb.coordinator.market;

import com.google.common.base.Suppliers;
import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.agoradb.broker.Reputations;
import org.agoradb.broker.Round;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.choice.Ending;
import org.agoradb.coordinator.choice.Lot;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.estimate.Efforts;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.plan.Forwarding;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.wire.Throughputs;
import org.agoradb.yellowpages.YellowPages;

/** Turns a round's bids into offers, by adding what the home site knows: sizes, links and who is habitually late. */
public final class Lots {
    private static final Duration SURVEY_LIFE = Duration.ofSeconds(1);

    private final YellowPages yellowPages;
    private final Throughputs throughputs;
    private final Efforts efforts;
    private final Supplier<LinkQuality> usualLink = Suppliers.memoizeWithExpiration(this::survey, SURVEY_LIFE);
    private final Reputations reputations = new Reputations(Ticker.systemTicker());

    public Lots(YellowPages yellowPages, Throughputs throughputs, Statistics statistics) {
        this.yellowPages = yellowPages;
        this.throughputs = throughputs;
        this.efforts = new Efforts(statistics);
    }

    SiteId home() {
        return yellowPages.directory().self();
    }

    Reputations reputations() {
        return reputations;
    }

    Effort effort(Task task) {
        return efforts.of(task);
    }

    LinkQuality usualLink() {
        return usualLink.get();
    }

    /** The median round trip and the median speed, over the other sites that are up. */
    private LinkQuality survey() {
        List<LinkQuality> links = yellowPages.directory().sitesUp().stream()
                .filter(site -> !site.equals(home()))
                .map(this::link)
                .toList();
        if (links.isEmpty()) {
            return LinkQuality.NEAR;
        }
        List<Duration> trips =
                links.stream().map(LinkQuality::roundTrip).sorted().toList();
        List<Double> speeds =
                links.stream().map(LinkQuality::bytesPerSecond).sorted().toList();
        return new LinkQuality(trips.get(links.size() / 2), speeds.get(links.size() / 2)).rounded();
    }

    private LinkQuality link(SiteId site) {
        return new LinkQuality(yellowPages.roundTrip(site), throughputs.bytesPerSecond(site));
    }

    /** The deal for a plan's only task, which needs no choosing. */
    Deal alone(Task task, Bid bid) {
        Lot lot = lot(task, List.of(bid));
        return offers(List.of(lot), Optional.empty())
                .evaluate(Map.of(task.id(), lot.bids().get(0)));
    }

    Auction.Entry entry(StridedPlan plan, Round round) {
        return new Auction.Entry(plan, round, offers(plan, round::bids));
    }

    /** Empty if some task has no bid. */
    Optional<Offers> offers(StridedPlan plan, Function<TaskId, List<Bid>> bids) {
        List<Lot> lots = new ArrayList<>();
        for (Task task : plan.tasks()) {
            List<Bid> made = bids.apply(task.id());
            if (made.isEmpty()) {
                return Optional.empty();
            }
            lots.add(lot(task, made));
        }
        return Optional.of(offers(lots, ending(plan)));
    }

    /** How many rows a task is expected to give. */
    double rows(Task task) {
        return effort(task).bytesSent()
                / Estimator.width(task.plan().columns())
                / task.output().copies();
    }

    private Optional<Ending> ending(StridedPlan plan) {
        return Forwarding.of(plan.last().plan()).map(forwarding -> {
            List<TaskId> producers = plan.last().inputs().get(0).producers();
            return new Ending(
                    forwarding,
                    plan.tasks().stream()
                            .filter(task -> producers.contains(task.id()))
                            .collect(Collectors.toMap(Task::id, this::rows)));
        });
    }

    private Lot lot(Task task, List<Bid> bids) {
        double resultBytes = task.output().routes().isEmpty() ? effort(task).bytesSent() : 0;
        return new Lot(
                task.id(),
                task.stride(),
                shipments(task),
                resultBytes,
                bids.stream().map(reputations::expected).toList());
    }

    private Offers offers(List<Lot> lots, Optional<Ending> ending) {
        Map<SiteId, LinkQuality> links = new HashMap<>();
        Function<SiteId, LinkQuality> link = site -> links.computeIfAbsent(site, this::link);
        // Only the links from here are measured, so two other sites are taken to be as far apart as the farther is from
        // here.
        return new Offers(
                lots,
                home(),
                (from, to, bytes) -> Comparators.max(
                        link.apply(from).transfer(bytes), link.apply(to).transfer(bytes)),
                ending);
    }

    private static List<Lot.Shipment> shipments(Task task) {
        return task.inputs().stream()
                .flatMap(input -> {
                    double bytes = task.expectedBytes(input);
                    return input.producers().stream().map(producer -> new Lot.Shipment(producer, bytes));
                })
                .toList();
    }
}
