package org.agoradb.coordinator.market;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Task;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Origin;
import org.agoradb.transactions.Snapshot;

/** Makes attempts at one query until one gives rows: an order if that is called for, then auctions and runners-up. */
final class Procurement {
    private static final int MOST_AUCTIONS = 3;

    /** Past so many attempts winners are held to their bids, so that a busy federation is slow and not unusable. */
    private static final int MOST_DECLINED = 2;

    private final Buyer buyer;
    private final Query query;
    private final Run run;
    private final Writer session;
    private final Cancellation cancellation;

    /** The user's, until an older snapshot turns out not to do. */
    private Terms terms;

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
        for (int auctions = 1; !bought; auctions++) {
            // The last must end in rows or an error, and a lagging copy's snapshot could be declined.
            terms = auctions < MOST_AUCTIONS ? terms : terms.fresh();
            bought = auctions < MOST_AUCTIONS ? unlessWinnerIsLost(this::auction) : auction();
        }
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
        Optional<Deal> deal = buyer.auctioneer()
                .answered(guess.get(), terms, answers)
                .filter(answered -> terms.budget().map(answered::fits).orElse(true));
        if (deal.isEmpty()) {
            attempt.close();
            return false;
        }
        checkCredit(deal.get().cost());
        session.adopt(proposal);
        run.rely(deal.get());
        return true;
    }

    /** Gives false if so many winners declined that nothing is left to buy, or one would not read an older snapshot. */
    private boolean auction() {
        Auction auction = buyer.auctioneer().hold(origin(), query, terms, cancellation);
        run.heard(auction.quotes());
        for (Optional<Purchase> next = Optional.of(auction.purchase().orElseThrow(auction::failure));
                next.isPresent();
                next = auction.purchase()) {
            Purchase purchase = next.get();
            checkCredit(purchase.deal().cost());
            Attempt attempt = award(
                    purchase,
                    dated(purchase)
                            .orElseGet(() -> new Writer.Proposal(
                                    session.snapshot(
                                            purchase.plan(), purchase.round().clock()),
                                    false)));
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
            if (purchase.asOf().isPresent()) {
                terms = terms.fresh();
                return false;
            }
            auction = buyer.auctioneer().without(auction, purchase, refusals);
        }
        return false;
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
        Attempt attempt = new Attempt(purchase, cancellation.branch());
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
                terms = terms.fresh();
                return false;
            }
            if (e.is(Problem.UNREACHABLE) || e.is(Problem.SHUTTING_DOWN) || e.is(Problem.BID_EXPIRED)) {
                return false;
            }
            throw e;
        }
    }
}
