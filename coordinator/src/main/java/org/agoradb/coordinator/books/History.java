package org.agoradb.coordinator.books;

import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.coordinator.market.Terms;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;

/** The latest queries of this site's clients, and the latest bids for them, without their plans. */
public final class History {
    private static final int KEPT_QUERIES = 1000;
    private static final int KEPT_BIDS = 4000;
    private static final int LONGEST_STATEMENT = 1000;

    /** {@code budget} is empty text for none. */
    public record Bought(
            String query,
            String requester,
            String statement,
            String budget,
            Receipt.State state,
            boolean ordered,
            Instant startedAt,
            Duration promised,
            Duration delay,
            Duration planning,
            Duration auction,
            Duration execution,
            long bytesShipped,
            Money charged,
            Money paid) {}

    /** {@code paid} is present for a bid that was taken, and {@code actual} for one that was delivered. */
    public record Quoted(String query, Quote quote, Optional<Money> paid, Optional<Duration> actual) {}

    private final Queue<Bought> queries = EvictingQueue.create(KEPT_QUERIES);
    private final Queue<Quoted> bids = EvictingQueue.create(KEPT_BIDS);

    synchronized void add(Receipt receipt, Bill bill, Money charged) {
        Terms terms = receipt.terms();
        queries.add(new Bought(
                receipt.query(),
                terms.requester(),
                shortened(terms.statement()),
                terms.budget().map(Budget::toString).orElse(""),
                receipt.state(),
                receipt.ordered(),
                receipt.startedAt(),
                receipt.promised(),
                receipt.delay(),
                receipt.planning(),
                receipt.auction(),
                receipt.execution(),
                receipt.bytesShipped(),
                charged,
                bill.paid()));
        Set<Quote> taken = new HashSet<>();
        for (Bill.Payment payment : bill.payments()) {
            Receipt.Award award = payment.award();
            taken.add(award.bid());
            bids.add(new Quoted(
                    receipt.query(),
                    award.bid(),
                    Optional.of(payment.amount()),
                    award.report().map(Receipt.Report::delay)));
        }
        for (Quote quote : receipt.quotes()) {
            if (!taken.contains(quote)) {
                bids.add(new Quoted(receipt.query(), quote, Optional.empty(), Optional.empty()));
            }
        }
    }

    public synchronized List<Bought> queries() {
        return List.copyOf(queries);
    }

    public synchronized List<Quoted> bids() {
        return List.copyOf(bids);
    }

    private static String shortened(String statement) {
        return statement.length() <= LONGEST_STATEMENT
                ? statement
                : statement.substring(0, statement.offsetByCodePoints(LONGEST_STATEMENT, -1)) + "…";
    }
}
