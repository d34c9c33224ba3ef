package org.agoradb.coordinator.market;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.broker.Attendance;
import org.agoradb.broker.Round;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.core.command.Query;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;

/** The rounds that it takes to find one deal for a query: with its other plan if need be, and then with fewer fragments. */
final class Tender {
    private static final int MOST_OMISSIONS = 3;

    /** Asks for bids on some plans, or guesses them. */
    interface Rounds {
        Round hold(List<Task> tasks, Attendance attendance);
    }

    private final Query query;
    private final Terms terms;
    private final Lots lots;
    private final Rounds rounds;

    /** A site that was silent in one round is not waited for in the next. */
    private Bans bans;

    Tender(Query query, Terms terms, Bans bans, Lots lots, Rounds rounds) {
        this.query = query;
        this.terms = terms;
        this.bans = bans;
        this.lots = lots;
        this.rounds = rounds;
    }

    /** The first auction that has a deal, or else the last. {@code everyPlan} leaves no plan out. */
    Auction settle(boolean everyPlan) {
        if (terms.minCoverage() == 1) {
            return auction(Coverage.WHOLE, everyPlan);
        }
        Auction auction = auction(Coverage.of(query.pushed(), query.unions()), true);
        for (int omissions = 1;
                omissions <= MOST_OMISSIONS && auction.purchase().isEmpty();
                omissions++) {
            Optional<Coverage> less = Omissions.after(auction, omissions == MOST_OMISSIONS);
            if (less.isEmpty()) {
                break;
            }
            auction = auction(less.get(), true);
        }
        return auction;
    }

    /** An auction that takes in a fragment which the running attempt leaves out, and none that it is about to lose. */
    Optional<Auction> restore(Coverage running, Coverage forecast) {
        Coverage sound = forecast;
        for (FragmentId fragment : running.missing().keySet()) {
            sound = sound.with(fragment);
        }
        return Omissions.restored(auction(sound, true), running).map(coverage -> auction(coverage, true));
    }

    /**
     * The gathered plan ships more, so it only wins on price, on its first row or when a holder declines. Where the terms
     * leave only the last, it gets a round only if the pushed plan finds no taker.
     */
    Auction auction(Coverage coverage, boolean everyPlan) {
        Query part = coverage.missing().isEmpty()
                ? query
                : query.without().apply(coverage.missing().keySet());
        boolean together = everyPlan
                || terms.budget().isPresent()
                || terms.firstRowWithin().isPresent();
        List<StridedPlan> plans = new ArrayList<>(List.of(part.pushed()));
        if (together) {
            part.gathered().get().ifPresent(plans::add);
        }
        viaView(part, terms).ifPresent(plans::add);
        List<Auction.Entry> entries = new ArrayList<>(round(plans, part, coverage));
        if (!together && entries.stream().allMatch(entry -> entry.offers().isEmpty())) {
            part.gathered()
                    .get()
                    .filter(entries.get(0).round()::hasHeardHoldersOf)
                    .ifPresent(plan -> entries.addAll(round(List.of(plan), part, coverage)));
        }
        return new Auction(entries, terms, coverage);
    }

    static Optional<StridedPlan> viaView(Query query, Terms terms) {
        return terms.staleness().isZero() ? Optional.empty() : query.viaView().get();
    }

    private List<Auction.Entry> round(List<StridedPlan> plans, Query part, Coverage coverage) {
        List<Task> tasks = plans.stream().flatMap(plan -> plan.tasks().stream()).toList();
        Round round = rounds.hold(tasks, new Attendance(bans.absent(), silent -> canDoWithout(silent, part, coverage)));
        bans.applyTo(round, tasks);
        if (!round.silent().isEmpty()) {
            bans = bans.absent(round.silent());
        }
        return plans.stream().map(plan -> lots.entry(plan, round)).toList();
    }

    private boolean canDoWithout(Set<SiteId> silent, Query part, Coverage coverage) {
        List<FragmentId> lost = part.gathered().get().orElse(part.pushed()).tasks().stream()
                .filter(task -> silent.containsAll(task.holders()))
                .flatMap(task -> task.fragments().stream())
                .toList();
        return lost.isEmpty()
                || (terms.minCoverage() < 1 && coverage.without(lost, "").meets(terms.minCoverage()));
    }
}
