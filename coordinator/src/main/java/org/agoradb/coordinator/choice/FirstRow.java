package org.agoradb.coordinator.choice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds deals whose first row comes within a bound. The frontier need not have one, as it knows only the last row. */
public final class FirstRow {
    private FirstRow() {}

    /** The frontier's deals, and those on the way from each of its ends to the soonest first row that swaps can reach. */
    public static List<Deal> candidates(Offers offers) {
        List<Deal> deals = new ArrayList<>(Frontier.of(offers).deals());
        for (Deal end : List.of(deals.get(0), deals.get(deals.size() - 1))) {
            for (Optional<Deal> next = sooner(end, offers); next.isPresent(); next = sooner(next.get(), offers)) {
                deals.add(next.get());
            }
        }
        return deals;
    }

    /** The cheapest of the swaps of one bid that bring the first row forward. */
    private static Optional<Deal> sooner(Deal deal, Offers offers) {
        Duration now = offers.firstRow(deal);
        return offers.lots().stream()
                .flatMap(lot -> lot.bids().stream())
                .map(bid -> offers.evaluate(deal.swapped(bid)))
                .filter(swapped -> offers.firstRow(swapped).compareTo(now) < 0)
                .min(Comparator.comparing(Deal::cost).thenComparing(offers::firstRow));
    }
}
