package org.agoradb.bidder.pricing;

import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.market.Money;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.Unary;
import org.agoradb.ledger.Ledger;
import org.agoradb.proto.OfferClaim;
import org.agoradb.proto.OfferTerms;
import org.agoradb.proto.PrepayingGrpc;
import org.agoradb.transactions.Answers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Both sides of a prepaid contract: it pays for those that this site's owner has ordered, and sells this site's own. */
public final class Prepayments extends PrepayingGrpc.PrepayingImplBase {
    /** How often {@link #buy} should be called. */
    public static final Duration ROUND = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Prepayments.class);
    private static final Duration DEADLINE = Duration.ofSeconds(2);

    private final Counter counter;
    private final Ledger ledger;
    private final Peers peers;
    private final Map<Policy.Purchase, String> lastLogged = new HashMap<>();

    public Prepayments(Counter counter, Ledger ledger, Peers peers) {
        this.counter = counter;
        this.ledger = ledger;
        this.peers = peers;
    }

    /** Any step may be cut short by a crash. The next round takes it up again, and the ledger's key pays only once. */
    public void buy() {
        List<Policy.Purchase> purchases = counter.purchases();
        lastLogged.keySet().retainAll(purchases);
        for (Policy.Purchase purchase : purchases) {
            String state = attempt(purchase);
            if (!state.equals(lastLogged.put(purchase, state))) {
                LOG.info("Offer '{}' of {}: {}", purchase.offer(), purchase.site(), state);
            }
        }
    }

    @Override
    public void subscribe(OfferClaim claim, StreamObserver<OfferTerms> answer) {
        Unary.reply(answer, () -> CompletableFuture.completedFuture(counter.subscribe(claim)));
    }

    private String attempt(Policy.Purchase purchase) {
        try {
            OfferTerms terms = ask(purchase, "");
            Money price = new Money(terms.getPriceMicros());
            if (terms.getId().isEmpty()) {
                return "no prepaid offer of that name is open to this site";
            } else if (!terms.getHeld()) {
                if (price.compareTo(purchase.most()) > 0) {
                    return "not bought, as it costs " + price;
                }
                String reason = "offer " + terms.getId();
                ledger.payOnce(purchase.site() + " " + reason, purchase.site(), price, reason, "");
                ledger.flush();
                terms = ask(purchase, terms.getId());
            }
            return terms.getHeld() ? "prepaid" : "paid for, and withdrawn meanwhile";
        } catch (AgoraException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private OfferTerms ask(Policy.Purchase purchase, String paid) {
        OfferClaim claim = OfferClaim.newBuilder()
                .setBuyer(ledger.self().name())
                .setOffer(purchase.offer())
                .setPaid(paid)
                .build();
        return Answers.await(Answers.<OfferTerms>from(
                purchase.site(),
                answer -> PrepayingGrpc.newStub(peers.channel(purchase.site()))
                        .withDeadlineAfter(DEADLINE)
                        .subscribe(claim, answer)));
    }
}
