package org.agoradb.coordinator.market;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.plan.Task;

/** Chooses the fragments to leave out of a query that cannot be bought whole, and those to take back in. */
final class Omissions {
    private static final String DEAR = "left out to fit the budget";
    private static final String SLOW = "left out to be on time";

    private Omissions() {}

    /**
     * What to auction after an auction that had no deal; empty if no more may be left out.
     *
     * @param utmost leaves out all that is allowed, rather than the least that looks like enough
     */
    static Optional<Coverage> after(Auction auction, boolean utmost) {
        Coverage less = withoutUnsold(auction);
        if (less.equals(auction.coverage())) {
            List<Coverage> steps = steps(auction);
            less = steps.isEmpty() ? less : steps.get(utmost ? steps.size() - 1 : firstEnough(auction, steps));
        }
        return Optional.of(less)
                .filter(next -> !next.equals(auction.coverage())
                        && next.meets(auction.terms().minCoverage()));
    }

    /**
     * Takes back the cheapest fragments that were left out: one, or as many as the least coverage needs.
     *
     * @param auction of the query with them in
     * @param before what the running attempt leaves out
     */
    static Optional<Coverage> restored(Auction auction, Coverage before) {
        Coverage most = withoutUnsold(auction);
        Map<FragmentId, Double> prices =
                weights(auction.finest(), bid -> bid.cost().micros());
        List<FragmentId> spare = before.missing().keySet().stream()
                .filter(fragment -> !most.missing().containsKey(fragment))
                .sorted(Comparator.comparingDouble(fragment -> prices.getOrDefault(fragment, 0.0)))
                .toList();
        Coverage coverage = most;
        for (FragmentId fragment : spare) {
            coverage = coverage.without(
                    List.of(fragment), requireNonNull(before.missing().get(fragment)));
        }
        // The table that is short comes first, since another table's fragment would not raise the coverage.
        TableId worst = coverage.worstTable().orElse(null);
        for (FragmentId fragment : spare.stream()
                .sorted(Comparator.comparing(one -> !most.table(one).equals(worst)))
                .toList()) {
            coverage = coverage.with(fragment);
            if (coverage.meets(auction.terms().minCoverage())) {
                return Optional.of(coverage);
            }
        }
        return Optional.empty();
    }

    /** Less the fragments that no site offers to scan, in any plan. */
    private static Coverage withoutUnsold(Auction auction) {
        Coverage coverage = auction.coverage();
        if (auction.entries().stream().anyMatch(entry -> entry.offers().isPresent())) {
            return coverage;
        }
        Auction.Entry entry = auction.finest();
        for (Task task : entry.plan().tasks()) {
            if (entry.round().bids(task.id()).isEmpty()) {
                coverage = coverage.without(task.fragments(), entry.refusals(task));
            }
        }
        return coverage;
    }

    /** Ever less coverage, one fragment at a time, by which weighs most in what the deals fall short in. */
    private static List<Coverage> steps(Auction auction) {
        List<Deal> deals = auction.frontier().deals();
        Optional<Auction.Entry> entry = auction.entries().stream()
                .filter(candidate ->
                        candidate.offers().isPresent() && !candidate.plan().readsStandIn())
                .reduce((earlier, later) -> later);
        if (entry.isEmpty()) {
            return List.of();
        }
        boolean dear = auction.terms()
                .budget()
                .filter(curve -> curve.worthAt(deals.get(0).delay()).isPresent()
                        && deals.stream().noneMatch(deal -> deal.fits(curve)))
                .isPresent();
        Map<FragmentId, Double> weights = weights(
                entry.get(), bid -> dear ? bid.cost().micros() : bid.delay().toNanos());
        List<Coverage> steps = new ArrayList<>();
        Coverage coverage = auction.coverage();
        for (FragmentId fragment : weights.keySet().stream()
                .sorted(Comparator.comparing(one -> -requireNonNull(weights.get(one))))
                .toList()) {
            Coverage less = coverage.without(List.of(fragment), dear ? DEAR : SLOW);
            // An answer with no row of some table is no use, and costs nothing, so it would always seem to fit.
            if (less.meets(auction.terms().minCoverage()) && less.share() > 0) {
                steps.add(less);
                coverage = less;
            }
        }
        return steps;
    }

    /** Each fragment's part of the least bids for the tasks that scan it. */
    private static Map<FragmentId, Double> weights(Auction.Entry entry, ToLongFunction<Bid> measure) {
        Map<FragmentId, Double> weights = new LinkedHashMap<>();
        for (Task task : entry.plan().tasks()) {
            double least = (double) entry.round().bids(task.id()).stream()
                    .mapToLong(measure)
                    .min()
                    .orElse(0);
            List<FragmentId> fragments = task.fragments();
            fragments.forEach(fragment -> weights.merge(fragment, least / fragments.size(), Double::sum));
        }
        return weights;
    }

    /** The first step at which the bids, cut down by the fragments left out, would make a deal; or else the last. */
    private static int firstEnough(Auction auction, List<Coverage> steps) {
        int low = 0;
        int high = steps.size() - 1;
        while (low < high) {
            int middle = (low + high) / 2;
            Coverage less = steps.get(middle);
            List<Auction.Entry> entries = auction.entries().stream()
                    .map(entry -> cutDown(entry, less))
                    .toList();
            if (new Auction(entries, auction.terms(), less).purchase().isPresent()) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private static Auction.Entry cutDown(Auction.Entry entry, Coverage coverage) {
        Map<TaskId, Double> shares = new HashMap<>();
        for (Task task : entry.plan().tasks()) {
            shares.put(
                    task.id(),
                    task.fragments().stream()
                            .mapToDouble(fragment -> coverage.missing().containsKey(fragment) ? 0 : 1)
                            .average()
                            .orElse(1));
        }
        return new Auction.Entry(
                entry.plan(),
                entry.round(),
                entry.offers().map(offers -> offers.forShares(task -> requireNonNull(shares.get(task)))));
    }
}
