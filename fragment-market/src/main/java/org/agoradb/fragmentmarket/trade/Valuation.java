package org.agoradb.fragmentmarket.trade;

import java.util.Optional;
import org.agoradb.core.market.TradingTerms;

/**
 * What fragments and copies are worth to a site over one horizon, in credits.
 *
 * <p>Work costs about the same wherever it runs, so the gain from a trade is nearness. A site counts being served from
 * afar as costing it, in waiting and traffic, as much again as the price.
 */
record Valuation(TradingTerms terms) {
    /** A gain must be this many times the loss, so that demand which only wavers moves nothing. */
    private static final double MARGIN = 2;
    /** The part of a task's price that is not the cost of running it. */
    private static final double PROFIT = 0.1;

    private static final double GB_HOUR_STORED = 0.01;
    private static final double BYTES_PER_GB = 1e9;
    /** Fewer uses than this are no evidence of demand. */
    private static final double FEWEST_USES = 5;

    private static final double IDLE = 0.5;
    private static final double HOT_TASKS_A_SECOND = 50;
    /** A hot fragment splits down to this part of the size limit, and cold ones coalesce up to half of that. */
    private static final int HOT_PARTS = 8;

    static double sending(double bytes, double gbSent) {
        return bytes / BYTES_PER_GB * gbSent;
    }

    static boolean isEvident(Demand own) {
        return own.uses() >= FEWEST_USES;
    }

    /** What an owner would give up, with its margin on its own use. */
    double askingPrice(Demand demand, long bytes) {
        return MARGIN * demand.spent() + PROFIT * demand.earned() + copyPrice(bytes);
    }

    /** An owner keeps all that it had, so it asks only for the transfer. */
    double copyPrice(long bytes) {
        return sending((double) bytes, terms.gbSent());
    }

    /** The most to pay for a fragment, with its transfer. */
    double offer(Demand own, Demand goodwill, long bytes) {
        return own.spent() + PROFIT * goodwill.earned() - storage(bytes);
    }

    /** The most to pay for a copy, which serves only reads. {@code updates} is what following its owner would cost. */
    double copyOffer(Demand own, long bytes, double updates) {
        return own.read() / MARGIN - storage(bytes) - updates;
    }

    /** What a copy's updates cost: they are sent, and then written as at the owner. */
    static double updates(Demand goodwill, long rows, long bytes, double gbSent) {
        return sending(goodwill.changedRows() * bytes / Math.max(1, rows), gbSent) + writing(goodwill.changedRows());
    }

    /** Nobody bids for a write, so its worth is reckoned from its rows. */
    static double writing(double rows) {
        return rows * 1e-5;
    }

    boolean copyPays(Demand demand, long bytes, double updates) {
        return demand.uses() + demand.served() >= IDLE
                && demand.read() + PROFIT * demand.earned() >= storage(bytes) + updates;
    }

    /** What holding something brings in for each byte. The least goes first when room is short. */
    static double yieldOf(Demand demand, long bytes) {
        return (demand.spent() + PROFIT * demand.earned()) / Math.max(1, bytes);
    }

    /** Why a fragment should split, if it should. */
    Optional<String> reasonToSplit(Demand demand, long bytes) {
        long limit = terms.fragmentBytes().orElse(Long.MAX_VALUE);
        long rate = Math.round(demand.served() * 1000 / terms.horizon().toMillis());
        if (bytes > limit) {
            return Optional.of("its " + bytes + " bytes are past the limit of " + limit);
        }
        return rate >= HOT_TASKS_A_SECOND && bytes > limit / HOT_PARTS
                ? Optional.of("it is hot, at " + rate + " tasks a second")
                : Optional.empty();
    }

    /** Whether neighbours with this demand and size between them should become one. */
    boolean shouldCoalesce(Demand demand, long bytes) {
        return demand.activity() < IDLE && bytes < terms.fragmentBytes().orElse(0) / (2 * HOT_PARTS);
    }

    private double storage(long bytes) {
        return bytes / BYTES_PER_GB * GB_HOUR_STORED * terms.horizon().toMillis() / 3_600_000;
    }
}
