package org.agoradb.coordinator.choice;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Optional;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;

/**
 * Mariposa's rule: start from the fastest deal, and keep making the swap of one bid that saves most per unit of added
 * delay, for as long as some swap raises the surplus.
 */
public final class Greedy {

    private Greedy() {}

    /** The deal with the best surplus that the rule finds, or empty if that one is over the curve. */
    public static Optional<Deal> choose(Offers offers, Budget budget) {
        return Optional.of(improve(offers.fastest(), offers, budget)).filter(deal -> deal.fits(budget));
    }

    /** The choice with no budget: the fastest deal wins, and price breaks near-ties. */
    public static Deal chooseFastest(Offers offers) {
        Deal fastest = offers.fastest();
        return improve(fastest, offers, fastest.nearTies());
    }

    private static Deal improve(Deal start, Offers offers, Budget budget) {
        Deal deal = start;
        for (Optional<Deal> next = bestSwap(deal, offers, budget);
                next.isPresent();
                next = bestSwap(deal, offers, budget)) {
            deal = next.get();
        }
        return deal;
    }

    private static Optional<Deal> bestSwap(Deal deal, Offers offers, Budget budget) {
        long surplus = surplus(deal, budget);
        return offers.lots().stream()
                .flatMap(lot -> lot.bids().stream())
                .filter(bid -> isCheaper(bid, deal))
                .map(bid -> offers.evaluate(deal.swapped(bid)))
                .filter(swapped -> surplus(swapped, budget) > surplus)
                .max(Comparator.comparingDouble(swapped -> savingPerDelay(deal, swapped)));
    }

    private static boolean isCheaper(Bid bid, Deal deal) {
        return bid.cost()
                        .compareTo(
                                requireNonNull(deal.winners().get(bid.task())).cost())
                < 0;
    }

    private static long surplus(Deal deal, Budget budget) {
        return deal.surplus(budget).map(Money::micros).orElse(Long.MIN_VALUE);
    }

    /** A swap that adds no delay counts as adding a nanosecond, so that such swaps come first, by their saving. */
    private static double savingPerDelay(Deal before, Deal after) {
        long added = after.delay().minus(before.delay()).toNanos();
        return (double) before.cost().minus(after.cost()).micros() / Math.max(1, added);
    }
}
