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
import org.agoradb.proto.Contract;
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

    Procurement(Buyer buyer, Query query, Run run, Writer session, Cancellation cancellation) {
        this.buyer = buyer;
        this.query = query;
        this.run = run;
        this.session = session;
        this.cancellation = cancellation;
    }

    void complete() {
        boolean bought = unlessWinnerIsLost(this::order);
        for (int auctions = 1; !bought; auctions++) {
            bought = auctions < MOST_AUCTIONS ? unlessWinnerIsLost(this::auction) : auction();
        }
    }

    /** The sites start on an order at once, but no row is taken until all have accepted and their terms fit the curve. */
    private boolean order() {
        Optional<Purchase> guess =
                session.takesOrders() ? buyer.auctioneer().guess(query, run.terms()) : Optional.empty();
        if (guess.isEmpty()) {
            return false;
        }
        buyer.books().checkCredit(run.terms().requester(), Money.ZERO);
        Writer.Proposal proposal = session.propose(guess.get().plan());
        Attempt attempt = award(guess.get(), proposal.snapshot(), proposal.unconfirmed());
        Map<TaskId, Quote> answers = attempt.awaitAnswers();
        run.heard(answers.values());
        Optional<Deal> deal = buyer.auctioneer()
                .answered(guess.get(), run.terms(), answers)
                .filter(terms -> run.terms().budget().map(terms::fits).orElse(true));
        if (deal.isEmpty()) {
            attempt.close();
            return false;
        }
        buyer.books().checkCredit(run.terms().requester(), deal.get().cost());
        session.adopt(proposal);
        run.rely(deal.get());
        return true;
    }

    /** Gives false if so many winners declined that nothing is left to buy. */
    private boolean auction() {
        Auction auction = buyer.auctioneer().hold(run.nextOrigin(), query, run.terms(), cancellation);
        run.heard(auction.quotes());
        for (Optional<Purchase> next = Optional.of(auction.purchase().orElseThrow(auction::failure));
                next.isPresent();
                next = auction.purchase()) {
            Purchase purchase = next.get();
            buyer.books().checkCredit(run.terms().requester(), purchase.deal().cost());
            Attempt attempt = award(
                    purchase, session.snapshot(purchase.plan(), purchase.round().clock()), false);
            List<Refusal> refusals = attempt.awaitAnswers().values().stream()
                    .filter(Refusal.class::isInstance)
                    .map(Refusal.class::cast)
                    .toList();
            if (refusals.isEmpty()) {
                buyer.auctioneer().bought(run.nextOrigin(), purchase, run.terms());
                run.rely(purchase.deal());
                return true;
            }
            attempt.close();
            run.heard(refusals);
            auction = buyer.auctioneer().without(auction, purchase, refusals);
        }
        return false;
    }

    private Attempt award(Purchase purchase, Snapshot snapshot, boolean unconfirmed) {
        Contract shared = Contract.newBuilder()
                .setOrigin(run.nextOrigin())
                .setSnapshot(snapshot.encode())
                .setUnconfirmed(unconfirmed)
                .setAnswerWanted(true)
                .build();
        boolean mayDecline = run.attempts() < MOST_DECLINED;
        Attempt attempt = new Attempt(purchase, cancellation.branch());
        run.begin(attempt);
        purchase.contracts(shared, run.terms().budget(), mayDecline)
                .forEach((site, contract) -> attempt.award(site, buyer.peers().channel(site), contract, mayDecline));
        return attempt;
    }

    /** Until a row has reached the client, the query can be bought again unseen. */
    private boolean unlessWinnerIsLost(BooleanSupplier purchase) {
        try {
            return purchase.getAsBoolean();
        } catch (AgoraException e) {
            if (e.is(Problem.UNREACHABLE) || e.is(Problem.SHUTTING_DOWN) || e.is(Problem.BID_EXPIRED)) {
                return false;
            }
            throw e;
        }
    }
}
