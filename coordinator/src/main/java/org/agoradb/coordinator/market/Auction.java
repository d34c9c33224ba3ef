package org.agoradb.coordinator.market;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.broker.Round;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.choice.Greedy;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;

/** The quotes for a query's plans, and the best deal among them. */
public record Auction(List<Entry> entries, Optional<Budget> budget) {
    /**
     * One plan in the auction.
     *
     * @param offers empty if no site bid for one of its tasks
     */
    public record Entry(StridedPlan plan, Round round, Optional<Offers> offers) {}

    /** A plan, with the bid that is taken for each of its tasks. */
    public record Purchase(StridedPlan plan, Round round, Deal deal) {
        public Bid winner(Task task) {
            return requireNonNull(deal.winners().get(task.id()));
        }
    }

    public Optional<Purchase> purchase() {
        Stream<Purchase> possible = entries.stream()
                .flatMap(
                        entry -> entry
                                .offers()
                                .flatMap(this::choose)
                                .map(deal -> new Purchase(entry.plan(), entry.round(), deal))
                                .stream());
        return budget.isEmpty()
                ? possible.findFirst()
                : possible.max(comparing(
                        purchase -> purchase.deal().surplus(budget.get()).orElseThrow()));
    }

    /** Why there is no purchase. */
    public AgoraException failure() {
        Optional<Deal> fastest = entries.stream()
                .flatMap(entry -> entry.offers().stream())
                .map(Offers::fastest)
                .min(comparing(Deal::delay));
        AgoraException failure = fastest.isEmpty()
                ? noTaker(entries.get(entries.size() - 1))
                : Problem.OVER_BUDGET.with(
                        budget.orElseThrow(),
                        String.format(
                                Locale.ROOT,
                                "the fastest takes %.1f ms and costs %s",
                                fastest.get().delay().toNanos() / 1e6,
                                fastest.get().cost()));
        return failure.hint("EXPLAIN BIDS lists what is on offer.");
    }

    private Optional<Deal> choose(Offers offers) {
        return budget.isEmpty() ? Optional.of(Greedy.chooseFastest(offers)) : Greedy.choose(offers, budget.get());
    }

    private static AgoraException noTaker(Entry entry) {
        Task task = entry.plan().tasks().stream()
                .filter(candidate -> entry.round().bids(candidate.id()).isEmpty())
                .findFirst()
                .orElseThrow();
        String tables = task.scans().stream()
                .map(scan -> scan.name().toString())
                .distinct()
                .collect(joining(", "));
        String reasons = entry.round().quotes(task.id()).stream()
                .map(quote -> quote.site() + ": " + ((Refusal) quote).reason())
                .collect(joining("; "));
        return Problem.NO_TAKER.with(
                "the " + task.work() + (tables.isEmpty() ? "" : " of " + tables) + " (" + reasons + ")");
    }
}
