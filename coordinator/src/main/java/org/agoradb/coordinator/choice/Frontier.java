package org.agoradb.coordinator.choice;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.market.Budget;

/** The undominated deals for a plan, fastest first. */
public record Frontier(List<Deal> deals) {
    /** With no more ways than this to choose, the frontier is exact. */
    private static final double FEW_DEALS = 10_000;

    private static final double TOLERANCE = 0.01;

    public static Frontier of(Offers offers) {
        double deals =
                offers.lots().stream().mapToDouble(lot -> lot.bids().size()).reduce(1, (a, b) -> a * b);
        return deals <= FEW_DEALS ? among(new Sweep(offers, 0).deals()) : approximate(offers);
    }

    /** Of rival plans together. */
    public static Frontier ofAll(List<Offers> plans) {
        return among(
                plans.stream().flatMap(offers -> of(offers).deals().stream()).toList());
    }

    /** For any deal, this has one that is at most 1% dearer and 1% slower, within the limit that {@link Sweep} states. */
    public static Frontier approximate(Offers offers) {
        List<Deal> deals = new ArrayList<>(new Sweep(offers, TOLERANCE).deals());
        deals.add(offers.fastest());
        deals.add(offers.cheapest());
        return among(deals);
    }

    public static Frontier among(Collection<Deal> deals) {
        List<Deal> undominated = new ArrayList<>();
        for (Deal deal : deals.stream()
                .sorted(comparing(Deal::delay).thenComparing(Deal::cost))
                .toList()) {
            if (undominated.isEmpty()
                    || deal.cost()
                                    .compareTo(undominated
                                            .get(undominated.size() - 1)
                                            .cost())
                            < 0) {
                undominated.add(deal);
            }
        }
        return new Frontier(undominated);
    }

    /** The deal with the greatest surplus, or empty if all are over the curve. */
    public Optional<Deal> choose(Budget budget) {
        return deals.stream()
                .filter(deal -> deal.fits(budget))
                .max(comparing(deal -> deal.surplus(budget).orElseThrow()));
    }

    /** The choice with no budget. */
    public Deal chooseFastest() {
        return choose(deals.get(0).nearTies()).orElseThrow();
    }
}
