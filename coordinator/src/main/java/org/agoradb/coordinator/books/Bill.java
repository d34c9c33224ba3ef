package org.agoradb.coordinator.books;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;
import org.agoradb.ledger.Earnings;

/**
 * What one query's receipt comes to. The home site bears whatever it pays beyond the charge.
 *
 * @param payments one for each award, in their order
 */
public record Bill(List<Payment> payments, Money charge) {
    public record Payment(Receipt.Award award, Money amount, String reason) {}

    /** The user pays for the attempt that gave the answer, and no more than the curve allows at the actual delay. */
    public static Bill of(Receipt receipt) {
        int last =
                receipt.awards().stream().mapToInt(Receipt.Award::attempt).max().orElse(0);
        List<Payment> payments = receipt.awards().stream()
                .map(award -> payment(
                        award, award.attempt() == last ? receipt.state() : Receipt.State.FAILED, receipt.delay()))
                .toList();
        Money cost = sum(payments.stream().filter(payment -> payment.award().attempt() == last));
        Money worth = receipt.terms()
                .budget()
                .map(budget -> budget.worthAt(receipt.delay()).orElse(Money.ZERO))
                .orElse(cost);
        return new Bill(payments, receipt.state() == Receipt.State.FAILED ? Money.ZERO : Comparators.min(cost, worth));
    }

    public Money paid() {
        return sum(payments.stream());
    }

    private static Payment payment(Receipt.Award award, Receipt.State state, Duration elapsed) {
        Bid bid = award.bid();
        String work = "task " + bid.task() + ": " + award.task().summary();
        if (award.report().isPresent()) {
            Money earned =
                    Earnings.of(bid.cost(), bid.delay(), award.report().get().delay());
            return new Payment(award, earned, earned.equals(bid.cost()) ? work : work + " (late)");
        }
        return switch (state) {
            // The answer was whole without the rest of its rows, as under a LIMIT.
            case FINISHED -> new Payment(award, bid.cost(), work);
            case CANCELLED ->
                new Payment(award, Earnings.ofCalledOff(bid.cost(), bid.delay(), elapsed), work + " (called off)");
            case RUNNING, FAILED, REFUSED -> new Payment(award, Money.ZERO, work);
        };
    }

    private static Money sum(Stream<Payment> payments) {
        return payments.map(Payment::amount).reduce(Money.ZERO, Money::plus);
    }
}
