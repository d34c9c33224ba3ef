package org.agoradb.coordinator.market;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.broker.Attendance;
import org.agoradb.broker.Broker;
import org.agoradb.broker.PriceBook;
import org.agoradb.broker.Reputations;
import org.agoradb.broker.Rivalries;
import org.agoradb.broker.Round;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.core.command.Query;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Bids;
import org.agoradb.proto.Origin;

/** Finds out what a query's plans would cost, by asking the sites or by guessing from what they asked before. */
public final class Auctioneer {
    /** The weight of the latest round in the running mean of their durations. */
    private static final double RECENCY = 0.2;

    private final Broker broker;
    private final PriceBook prices;
    private final Rivalries rivalries;
    private final Lots lots;
    private final AtomicLong roundNanos = new AtomicLong();

    public Auctioneer(Broker broker, PriceBook prices, Rivalries rivalries, Lots lots) {
        this.broker = broker;
        this.prices = prices;
        this.rivalries = rivalries;
        this.lots = lots;
    }

    /** The auction that the query would have, whose bids bind nobody. {@code everyPlan} leaves none out. */
    public Auction rehearse(Query query, Terms terms, boolean everyPlan, Cancellation cancellation) {
        return new Tender(query, terms, Bans.NONE, lots, rounds(origin(terms), true, cancellation)).settle(everyPlan);
    }

    /** Prices rival plans for one query in one round. The greater a plan's merit, the better on these terms. */
    public List<Double> appraise(List<StridedPlan> plans, Terms terms, Cancellation cancellation) {
        Round round = rounds(origin(terms), true, cancellation)
                .hold(plans.stream().flatMap(plan -> plan.tasks().stream()).toList(), Attendance.FULL);
        return new Auction(plans.stream().map(plan -> lots.entry(plan, round)).toList(), terms, Coverage.WHOLE)
                .merits();
    }

    /** What plans should expect of the way between two sites. */
    public LinkQuality usualLink() {
        return lots.usualLink();
    }

    /** Names a new query. */
    Origin origin(Terms terms) {
        return Origin.newBuilder()
                .setQuery(UUID.randomUUID().toString())
                .setHome(lots.home().name())
                .setRequester(terms.requester())
                .setMaxStalenessNanos(terms.staleness().toNanos())
                .setFirstRowCounts(terms.firstRowWithin().isPresent())
                .build();
    }

    /** See {@link Tender#restore}. */
    Optional<Auction> restore(
            Origin origin,
            Query query,
            Terms terms,
            Bans bans,
            Coverage running,
            Coverage forecast,
            Cancellation cancellation) {
        return new Tender(query, terms, bans, lots, rounds(origin, false, cancellation)).restore(running, forecast);
    }

    Auction hold(Origin origin, Query query, Terms terms, Bans bans, Cancellation cancellation) {
        long start = System.nanoTime();
        Auction auction = new Tender(query, terms, bans, lots, rounds(origin, false, cancellation)).settle(false);
        long took = System.nanoTime() - start;
        // One round that waited for a dead site must not make every auction look dear.
        roundNanos.updateAndGet(mean -> mean + Math.round(RECENCY * (Math.min(took, 2 * mean + 1_000_000) - mean)));
        for (Auction.Entry entry : auction.entries()) {
            for (Task task : entry.plan().tasks()) {
                prices.noteAuction(
                        terms.requester(),
                        task,
                        lots.effort(task),
                        entry.round().quotes(task.id()));
            }
        }
        return auction;
    }

    /** Price decides only under a budget, and only among the bids for the plan that is bought. */
    void bought(Origin origin, Purchase purchase, Terms terms) {
        if (terms.budget().isPresent()) {
            purchase.plan()
                    .tasks()
                    .forEach(task ->
                            rivalries.note(Bids.query(origin), purchase.round().quotes(task.id())));
        }
    }

    /** The deal to order without an auction, if the terms call for that and one is likely to be had. */
    Optional<Purchase> guess(Query query, Terms terms) {
        if (terms.protocol() == Terms.Protocol.BID) {
            return Optional.empty();
        }

        boolean noChoice = Shortcut.leavesNoChoice(query.pushed(), terms)
                && Tender.viaView(query, terms).isEmpty();
        return (noChoice ? atHolder(query.pushed(), terms) : Optional.<Purchase>empty())
                .or(() -> chosen(query, terms, noChoice || terms.protocol() == Terms.Protocol.ORDER));
    }

    /** A plan of one task that has one place to run needs no choosing, unless that is over the budget. */
    private Optional<Purchase> atHolder(StridedPlan plan, Terms terms) {
        if (plan.tasks().size() != 1) {
            return Optional.empty();
        }
        Round round = prices.guess(terms.requester(), plan.tasks(), lots::effort);
        List<Bid> bids = round.bids(plan.last().id());
        return bids.isEmpty()
                ? Optional.empty()
                : Optional.of(lots.alone(plan.last(), bids.get(0)))
                        .filter(terms::surelyAllows)
                        .map(deal -> new Purchase(plan, round, deal, Coverage.WHOLE));
    }

    private Optional<Purchase> chosen(Query query, Terms terms, boolean certain) {
        if (!certain
                && !query.pushed().tasks().stream()
                        .allMatch(task -> prices.knows(terms.requester(), task, lots.effort(task)))) {
            return Optional.empty();
        }
        return new Tender(
                        query,
                        terms,
                        Bans.NONE,
                        lots,
                        (tasks, anyone) -> prices.guess(terms.requester(), tasks, lots::effort))
                .auction(Coverage.WHOLE, false)
                .purchase()
                .filter(guess -> terms.surelyAllows(guess.deal()))
                .filter(guess -> certain || Shortcut.pays(guess, terms.budget(), Duration.ofNanos(roundNanos.get())));
    }

    /** The deal that an order's answers make, if they are all bids. Later guesses learn from them. */
    Optional<Deal> answered(Purchase order, Terms terms, Map<TaskId, Quote> answers) {
        for (Task task : order.plan().tasks()) {
            if (answers.get(task.id()) instanceof Bid bid) {
                prices.noteOrder(terms.requester(), task, lots.effort(task), bid);
            }
        }
        Task last = order.plan().last();
        if (order.plan().tasks().size() == 1 && answers.get(last.id()) instanceof Bid bid) {
            return Optional.of(lots.alone(last, bid));
        }
        return lots.offers(order.plan(), task -> answers.get(task) instanceof Bid bid ? List.of(bid) : List.of())
                .map(Offers::fastest);
    }

    /** The same auction without the bids that were declined, so that the runners-up move up. */
    Auction without(Auction auction, Purchase declined, List<Refusal> refusals) {
        refusals.forEach(declined.round()::withdraw);
        return new Auction(
                auction.entries().stream()
                        .map(entry -> lots.entry(entry.plan(), entry.round()))
                        .toList(),
                auction.terms(),
                auction.coverage());
    }

    Reputations reputations() {
        return lots.reputations();
    }

    double expectedRows(Task task) {
        return lots.rows(task);
    }

    private Tender.Rounds rounds(Origin origin, boolean appraisal, Cancellation cancellation) {
        return (tasks, attendance) -> {
            Round round = cancellation.within(() -> broker.solicit(origin, tasks, appraisal, attendance));
            cancellation.check();
            return round;
        };
    }
}
