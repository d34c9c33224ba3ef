package org.agoradb.coordinator.market;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.agoradb.broker.Broker;
import org.agoradb.broker.Round;
import org.agoradb.coordinator.choice.Lot;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.core.command.Query;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Origin;
import org.agoradb.transactions.Snapshot;
import org.agoradb.yellowpages.YellowPages;

/** Holds auctions for this site's clients, and awards the winners. */
public final class Buyer {
    /** What a link is taken to carry. Its latency is measured. */
    private static final double BYTES_PER_SECOND = 125e6;

    private static final double MOST_BYTES = 1e15;

    private final SiteId home;
    private final YellowPages yellowPages;
    private final Broker broker;
    private final Peers peers;
    private final Statistics statistics;

    public Buyer(YellowPages yellowPages, Peers peers, Statistics statistics) {
        this.home = yellowPages.directory().self();
        this.yellowPages = yellowPages;
        this.broker = new Broker(yellowPages.directory(), peers);
        this.peers = peers;
        this.statistics = statistics;
    }

    /**
     * The gathered plan ships more, so it only wins on price or when a holder declines. With a budget it is in the same
     * round as the pushed plan; without one, it gets a round only if the pushed plan finds no taker.
     */
    public Auction auction(Query query, Terms terms, Cancellation cancellation) {
        List<StridedPlan> plans = new ArrayList<>(List.of(query.pushed()));
        if (terms.budget().isPresent()) {
            query.gathered().get().ifPresent(plans::add);
        }
        List<Auction.Entry> entries = new ArrayList<>(solicit(plans, terms, cancellation));
        if (terms.budget().isEmpty()
                && entries.get(0).offers().isEmpty()
                && !entries.get(0).round().missesAHolder()) {
            query.gathered().get().ifPresent(plan -> entries.addAll(solicit(List.of(plan), terms, cancellation)));
        }
        return new Auction(entries, terms.budget());
    }

    public Run award(Auction.Purchase purchase, Snapshot snapshot, Cancellation cancellation) {
        Run run = new Run(purchase, cancellation.branch());
        purchase.round()
                .contracts(purchase.deal().winners().values())
                .forEach((site, contract) -> run.award(
                        site,
                        peers.channel(site),
                        contract.setSnapshot(snapshot.encode()).build()));
        return run;
    }

    private List<Auction.Entry> solicit(List<StridedPlan> plans, Terms terms, Cancellation cancellation) {
        Origin origin = Origin.newBuilder()
                .setQuery(UUID.randomUUID().toString())
                .setHome(home.name())
                .setRequester(terms.requester())
                .build();
        List<Task> tasks = plans.stream().flatMap(plan -> plan.tasks().stream()).toList();
        Round round = cancellation.within(() -> broker.solicit(origin, tasks));
        cancellation.check();
        return plans.stream()
                .map(plan -> new Auction.Entry(plan, round, offers(plan, round)))
                .toList();
    }

    private Optional<Offers> offers(StridedPlan plan, Round round) {
        List<Lot> lots = new ArrayList<>();
        for (Task task : plan.tasks()) {
            List<Bid> bids = round.bids(task.id());
            if (bids.isEmpty()) {
                return Optional.empty();
            }
            double resultBytes = task.output().routes().isEmpty()
                    ? Effort.of(task, statistics).bytesSent()
                    : 0;
            lots.add(new Lot(task.id(), task.stride(), shipments(task), resultBytes, bids));
        }
        Map<SiteId, Duration> trips = new HashMap<>();
        Function<SiteId, Duration> trip = site -> trips.computeIfAbsent(site, yellowPages::roundTrip);
        return Optional.of(
                new Offers(lots, home, (from, to, bytes) -> transfer(trip.apply(from), trip.apply(to), bytes)));
    }

    private static List<Lot.Shipment> shipments(Task task) {
        Map<Integer, Double> bytes = new HashMap<>();
        for (Receive receive : task.plan().all(Receive.class)) {
            int width = receive.columns().stream()
                    .mapToInt(column -> column.type().typicalBytes())
                    .sum();
            bytes.put(receive.exchange(), receive.rows() * width);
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
        return Comparators.max(tripToSender, tripToReceiver)
                .dividedBy(2)
                .plusNanos(Math.round(Math.min(bytes, MOST_BYTES) / BYTES_PER_SECOND * 1e9));
    }
}
