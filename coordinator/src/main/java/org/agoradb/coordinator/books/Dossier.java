package org.agoradb.coordinator.books;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.coordinator.market.Terms;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;

/** What is kept of one query, which is none of its plans. */
public record Dossier(Bought query, List<Quoted> bids, List<Worked> tasks) {
    private static final int LONGEST_STATEMENT = 1000;

    /** {@code budget} and {@code sqlState} are empty text for none. A query that is running has yet to be paid for. */
    public record Bought(
            String query,
            String requester,
            String statement,
            String budget,
            Receipt.State state,
            String sqlState,
            boolean ordered,
            Instant startedAt,
            Duration promised,
            Duration delay,
            Duration planning,
            Duration auction,
            Duration execution,
            long bytesShipped,
            Optional<Money> charged,
            Optional<Money> paid) {}

    /** {@code paid} is present for a bid that was taken, and {@code actual} for one that was delivered. */
    public record Quoted(String query, Quote quote, Optional<Money> paid, Optional<Duration> actual) {}

    /** A task that a site took on. {@code awardedAt} counts from the query's first award. */
    public record Worked(
            String query,
            int attempt,
            int stride,
            String work,
            Bid bid,
            Duration awardedAt,
            Optional<Receipt.Report> report) {}

    static Dossier of(Receipt receipt, Bill bill, Optional<Money> charged) {
        Terms terms = receipt.terms();
        Bought query = new Bought(
                receipt.query(),
                terms.requester(),
                shortened(terms.statement()),
                terms.budget().map(Budget::toString).orElse(""),
                receipt.state(),
                receipt.sqlState(),
                receipt.ordered(),
                receipt.startedAt(),
                receipt.promised(),
                receipt.delay(),
                receipt.planning(),
                receipt.auction(),
                receipt.execution(),
                receipt.bytesShipped(),
                charged,
                charged.map(ended -> bill.paid()));
        List<Worked> tasks = receipt.awards().stream()
                .map(award -> new Worked(
                        receipt.query(),
                        award.attempt(),
                        award.task().stride(),
                        award.task().summary(),
                        award.bid(),
                        award.at(),
                        award.report()))
                .toList();
        return new Dossier(query, bids(receipt, bill), tasks);
    }

    private static List<Quoted> bids(Receipt receipt, Bill bill) {
        List<Quoted> bids = new ArrayList<>();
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
        return bids;
    }

    private static String shortened(String statement) {
        return statement.length() <= LONGEST_STATEMENT
                ? statement
                : statement.substring(0, statement.offsetByCodePoints(LONGEST_STATEMENT, -1)) + "…";
    }
}
