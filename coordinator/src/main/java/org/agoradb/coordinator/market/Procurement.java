package org.agoradb.coordinator.market;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.coordinator.quality.Rules;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Task;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Origin;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/** Makes attempts at one query until one gives rows: an order if that is called for, then auctions and runners-up. */
final class Procurement implements Watch.Remedies {
    private static final int MOST_AUCTIONS = 4;

    /** Past so many attempts winners are held to their bids, so that a busy federation is slow and not unusable. */
    private static final int MOST_DECLINED = 2;

    private final Buyer buyer;
    private final Query query;
    private final Run run;
    private final Writer session;
    private final Cancellation cancellation;

    /** The user's, until an older snapshot turns out not to do. */
    private Terms terms;

    private @Nullable Pin pin;

    /** Of the sites that have been late, for the auctions that are to replace a running attempt. */
    private Bans late = Bans.NONE;

    private Bans lost = Bans.NONE;
    private @Nullable Auction replacement;
    private int auctions;
    private int complaints;

    Procurement(Buyer buyer, Query query, Run run, Writer session, Cancellation cancellation) {
        this.buyer = buyer;
        this.query = query;
        this.run = run;
        this.session = session;
        this.cancellation = cancellation;
        this.terms = run.terms();
    }

    void complete() {
        boolean bought = unlessWinnerIsLost(this::order);
        while (!bought) {
            auctions++;
            // The last must end in rows or an error, and a lagging copy's snapshot could be declined.
            if (auctions == MOST_AUCTIONS) {
                freshen();
            }
            bought = auctions < MOST_AUCTIONS ? unlessWinnerIsLost(this::auction) : auction();
        }
    }

    @Override
    public boolean reauction(UnaryOperator<Bans> more) {
        Bans bans = more.apply(late);
        boolean replaced = replace(
                        () -> Optional.of(buyer.auctioneer().hold(origin(), query, terms, bans, cancellation)))
                .isPresent();
        late = replaced ? bans : late;
        return replaced;
    }

    /** The rule's owner would rather pay past the curve than give up the coverage. */
    @Override
    public Optional<Coverage> addFragment(Coverage running, Coverage forecast, Set<SiteId> silent) {
        return running.missing().isEmpty()
                ? Optional.empty()
                : replace(() -> buyer.auctioneer()
                                .restore(
                                        origin(),
                                        query,
                                        terms.unbounded(),
                                        late.silent(silent),
                                        running,
                                        forecast,
                                        cancellation))
                        .map(Auction::coverage);
    }

    @Override
    public void giveUp(SiteId site) {
        lost = lost.silent(Set.of(site));
        late = late.silent(Set.of(site));
    }

    /** The running attempt is kept if it comes up with rows meanwhile, or if the auction fails for whatever reason. */
    private Optional<Auction> replace(Supplier<Optional<Auction>> auction) {
        if (run.firstRow().isPresent() || auctions >= MOST_AUCTIONS) {
            return Optional.empty();
        }
        try {
            replacement = auction.get()
                    .filter(held -> held.purchase().isPresent() && !run.latest().isYielding())
                    .orElse(null);
        } catch (AgoraException e) {
            cancellation.check();
            run.note(Optional.empty(), Optional.empty(), "an auction failed: " + e.getMessage());
        }
        return Optional.ofNullable(replacement);
    }

    /** The sites start on an order at once, but no row is taken until all have accepted and their terms fit the curve. */
    private boolean order() {
        Optional<Purchase> guess = session.takesOrders() ? buyer.auctioneer().guess(query, terms) : Optional.empty();
        if (guess.isEmpty()) {
            return false;
        }
        checkCredit(Money.ZERO);
        Writer.Proposal proposal =
                dated(guess.get()).orElseGet(() -> session.propose(guess.get().plan()));
        Attempt attempt = award(guess.get(), proposal);
        Map<TaskId, Quote> answers = attempt.awaitAnswers();
        run.heard(answers.values());
        Optional<Deal> deal =
                buyer.auctioneer().answered(guess.get(), terms, answers).filter(terms::surelyAllows);
        if (deal.isEmpty()) {
            attempt.close();
            return false;
        }
        checkCredit(deal.get().cost());
        session.adopt(proposal);
        pin = new Pin(
                new Writer.Proposal(proposal.snapshot(), false), guess.get().plan());
        run.rely(deal.get());
        return true;
    }

    /** Gives false if so many winners declined that nothing is left to buy, or one would not read an older snapshot. */
    private boolean auction() {
        Auction auction = nextAuction();
        run.heard(auction);
        for (Optional<Purchase> next = Optional.of(auction.purchase().orElseThrow(auction::failure));
                next.isPresent();
                next = auction.purchase()) {
            Purchase purchase = next.get();
            checkCredit(purchase.deal().cost());
            Writer.Proposal reading = reading(purchase);
            Pin earlier = pin;
            pin = pin != null && pin.reading().equals(reading) ? pin : new Pin(reading, purchase.plan());
            Attempt attempt = award(purchase, reading);
            List<Refusal> refusals = attempt.awaitAnswers().values().stream()
                    .filter(Refusal.class::isInstance)
                    .map(Refusal.class::cast)
                    .toList();
            if (refusals.isEmpty()) {
                buyer.auctioneer().bought(run.nextOrigin(), purchase, terms);
                run.rely(purchase.deal());
                return true;
            }
            attempt.close();
            run.heard(refusals);
            if (reading.unconfirmed() && !terms.staleness().isZero()) {
                freshen();
                return false;
            }
            // An attempt that was declined has read nothing.
            pin = earlier;
            auction = buyer.auctioneer().without(auction, purchase, refusals);
        }
        return false;
    }

    private Auction nextAuction() {
        Auction ready = replacement;
        replacement = null;
        if (ready == null && complaints > 1) {
            // Two sites that both answer this one may be unable to reach each other.
            ready = run.latest()
                    .complainant()
                    .map(site -> buyer.auctioneer()
                            .hold(
                                    origin(),
                                    query,
                                    terms,
                                    lost.fromTakingRows(site, "it cannot reach its producers"),
                                    cancellation))
                    .filter(auction -> auction.purchase().isPresent())
                    .orElse(null);
        }
        return ready != null ? ready : buyer.auctioneer().hold(origin(), query, terms, lost, cancellation);
    }

    /** An attempt reads the snapshot of the one that it replaces, if it can. A transaction keeps its own. */
    private Writer.Proposal reading(Purchase purchase) {
        if (pin != null && !session.inTransaction() && pin.suits(purchase)) {
            return pin.reading();
        }
        return dated(purchase)
                .orElseGet(() -> new Writer.Proposal(
                        session.snapshot(purchase.plan(), purchase.round().clock()), false));
    }

    private void freshen() {
        if (!terms.staleness().isZero()) {
            terms = terms.fresh();
            pin = null;
            replacement = null;
        }
    }

    /** A user who is out of credit must still be able to find that out, and an operator to see the federation. */
    private void checkCredit(Money cost) {
        if (!query.pushed().tasks().stream().allMatch(Task::readsOnlyConstants)) {
            buyer.books().checkCredit(terms.requester(), cost);
        }
    }

    private static Optional<Writer.Proposal> dated(Purchase purchase) {
        return purchase.asOf().map(time -> new Writer.Proposal(Snapshot.of(time), true));
    }

    private Origin origin() {
        return run.nextOrigin().toBuilder()
                .setMaxStalenessNanos(terms.staleness().toNanos())
                .build();
    }

    private Attempt award(Purchase purchase, Writer.Proposal reading) {
        Contract shared = Contract.newBuilder()
                .setOrigin(origin())
                .setSnapshot(reading.snapshot().encode())
                .setUnconfirmed(reading.unconfirmed())
                .setAnswerWanted(true)
                .build();
        boolean mayDecline = run.attempts() < MOST_DECLINED;
        Rules rules = buyer.rules().get();
        Attempt attempt = new Attempt(
                purchase,
                cancellation.branch(),
                Watch.period(rules),
                watched -> new Watch(
                        watched,
                        run,
                        rules,
                        new Soundings(watched, buyer.peers(), buyer.auctioneer()::expectedRows),
                        this));
        run.begin(attempt);
        boolean mayRefuse = mayDecline || reading.unconfirmed();
        boolean brief = purchase.round().isGuessed() && Shortcut.readsByKey(purchase.plan());
        purchase.contracts(shared, terms.budget(), mayDecline).forEach((site, contract) -> {
            if (!brief || !attempt.order(site, buyer.lines(), contract, mayRefuse)) {
                attempt.award(site, buyer.peers().channel(site), contract, mayRefuse);
            }
        });
        return attempt;
    }

    /** Until a row has reached the client, the query can be bought again unseen. */
    private boolean unlessWinnerIsLost(BooleanSupplier purchase) {
        try {
            return purchase.getAsBoolean();
        } catch (AgoraException e) {
            if (e.is(Problem.SNAPSHOT_TOO_OLD) && !terms.staleness().isZero()) {
                freshen();
                return false;
            }
            if (e.is(Problem.UNREACHABLE) || e.is(Problem.SHUTTING_DOWN) || e.is(Problem.BID_EXPIRED)) {
                if (replacement == null && run.attempts() > 0) {
                    run.note(Optional.empty(), Optional.empty(), e.getMessage() + ": auctioned again");
                    complaints += run.latest().complainant().isPresent() ? 1 : 0;
                    run.latest().close();
                }
                return false;
            }
            throw e;
        }
    }
}
