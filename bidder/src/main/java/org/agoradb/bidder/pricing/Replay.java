package org.agoradb.bidder.pricing;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.agoradb.core.market.Money;
import org.agoradb.proto.OfferUses;
import org.agoradb.proto.RequestLog;

/** What a site's recent requests brought it, and what they would have under another policy. Rivals' bids stay as they were. */
public final class Replay {
    /** What some requests came to. Revenue is the price of the work won, less that of work which was not delivered. */
    public record Outcome(long requests, long refused, long won, Money revenue) {
        public Outcome plus(Outcome other) {
            return new Outcome(
                    requests + other.requests, refused + other.refused, won + other.won, revenue.plus(other.revenue));
        }
    }

    /** {@code untested} counts the changed prices that had no rival's to be held against. */
    public record Comparison(Outcome before, Outcome after, long untested) {
        public Comparison plus(Comparison other) {
            return new Comparison(before.plus(other.before), after.plus(other.after), untested + other.untested);
        }
    }

    private Replay() {}

    /** By kind of work. */
    public static Map<String, Comparison> of(Path requests, Policy policy) {
        return of(RecentRequests.read(requests), policy);
    }

    static Map<String, Comparison> of(List<RequestLog.Entry> entries, Policy policy) {
        Uses uses = new Uses(OfferUses.getDefaultInstance());
        Map<String, Comparison> byWork = new TreeMap<>();
        for (RequestLog.Entry entry : entries) {
            Job job = RecentRequests.job(entry);
            policy.offers().stream()
                    .filter(offer -> offer.id().equals(entry.getOffer()))
                    .forEach(offer -> uses.prepay(offer, job.buyer()));
            Policy.Priced priced = policy.price(job, uses);
            Optional<Money> before =
                    entry.hasPriceMicros() ? Optional.of(new Money(entry.getPriceMicros())) : Optional.empty();
            Optional<Money> after =
                    priced.price() instanceof Price.Asked asked ? Optional.of(asked.cost()) : Optional.empty();
            boolean wins = after.isPresent() && wins(entry, after.get().micros());
            if (wins) {
                priced.offer().ifPresent(offer -> uses.count(offer, job.buyer()));
            }
            boolean untested = after.isPresent() && !after.equals(before) && !entry.hasRivalMicros();
            byWork.merge(
                    entry.getWork(),
                    new Comparison(
                            outcome(entry, before, entry.getWon()), outcome(entry, after, wins), untested ? 1 : 0),
                    Comparison::plus);
        }
        return byWork;
    }

    /** Delay has a say too, so an outcome changes only if the price moves, and ends up on the other side of the rival's. */
    private static boolean wins(RequestLog.Entry entry, long price) {
        if (!entry.hasRivalMicros()) {
            return entry.getWon();
        }
        return entry.getWon()
                ? price <= Math.max(entry.getPriceMicros(), entry.getRivalMicros())
                : price < entry.getRivalMicros()
                        && (!entry.hasPriceMicros() || entry.getPriceMicros() >= entry.getRivalMicros());
    }

    private static Outcome outcome(RequestLog.Entry entry, Optional<Money> price, boolean won) {
        boolean failed = entry.getWon() && !entry.getDelivered();
        return new Outcome(
                1, price.isEmpty() ? 1 : 0, won ? 1 : 0, won && !failed ? price.orElse(Money.ZERO) : Money.ZERO);
    }
}
