package org.agoradb.core.wire;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;

/** Bids, and the queries that they are for, on the wire. */
public final class Bids {
    private static final char BEFORE_ATTEMPT = '/';

    private Bids() {}

    /** Who asks, for one attempt at a query. Attempts count from 1. */
    public static Origin attempt(Origin first, int attempt) {
        return attempt == 1
                ? first
                : first.toBuilder()
                        .setQuery(query(first) + BEFORE_ATTEMPT + attempt)
                        .build();
    }

    /** The query's id, which all its attempts share. */
    public static String query(Origin origin) {
        return query(origin.getQuery());
    }

    public static String query(String attempt) {
        int end = attempt.indexOf(BEFORE_ATTEMPT);
        return end < 0 ? attempt : attempt.substring(0, end);
    }

    /** The site that pays for a request: its last contractor, or else its home site. */
    public static SiteId buyer(Origin origin, List<String> contractors) {
        return new SiteId(contractors.isEmpty() ? origin.getHome() : contractors.get(contractors.size() - 1));
    }

    public static Quote decode(SiteId site, Quotes.Quote quote) {
        TaskId task = new TaskId(quote.getTask());
        if (!quote.hasBid()) {
            return new Refusal(task, site, quote.getRefusal());
        }
        Quotes.Bid bid = quote.getBid();
        if (bid.getCostMicros() < 0 || bid.getDelayNanos() < 0) {
            return new Refusal(task, site, "it bid a negative cost or delay");
        }
        return new Bid(
                task,
                site,
                new Money(bid.getCostMicros()),
                Effort.delay(bid.getDelayNanos() / 1e9),
                Duration.ofMillis(bid.getExpirationMillis()),
                bid.getSubcontractorsList().stream().map(SiteId::new).toList(),
                bid.hasAsOf() ? Optional.of(new Timestamp(bid.getAsOf())) : Optional.empty(),
                Effort.delay(Math.max(0, Math.min(bid.getFirstRowLeadNanos(), bid.getDelayNanos())) / 1e9));
    }

    public static Quotes.Quote refusal(int task, String reason) {
        return Quotes.Quote.newBuilder().setTask(task).setRefusal(reason).build();
    }

    public static Quotes.Quote bid(int task, Quotes.Bid bid) {
        return Quotes.Quote.newBuilder().setTask(task).setBid(bid).build();
    }
}
