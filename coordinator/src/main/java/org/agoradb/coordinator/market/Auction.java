package org.agoradb.coordinator.market;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.agoradb.broker.Round;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.choice.FirstRow;
import org.agoradb.coordinator.choice.Frontier;
import org.agoradb.coordinator.choice.Greedy;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Durations;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;

/** The quotes for a query's plans, and the best deal among them. All the plans have the same {@code coverage}. */
public record Auction(List<Entry> entries, Terms terms, Coverage coverage) {

    /**
     * One plan in the auction.
     *
     * @param offers empty if no site bid for one of its tasks
     */
    public record Entry(StridedPlan plan, Round round, Optional<Offers> offers) {
        String refusals(Task task) {
            String reasons = round.quotes(task.id()).stream()
                    .filter(Refusal.class::isInstance)
                    .map(quote -> quote.site() + ": " + ((Refusal) quote).reason())
                    .collect(joining("; "));
            return reasons.isEmpty() ? "no site that is up may see all of its rows" : reasons;
        }
    }

    public Optional<Purchase> purchase() {
        Stream<Purchase> possible = entries.stream()
                .flatMap(entry -> entry
                        .offers()
                        .flatMap(this::choose)
                        .map(deal -> new Purchase(entry.plan(), entry.round(), deal, coverage))
                        .stream());
        return possible.max(comparingDouble(purchase -> merit(purchase.deal())));
    }

    /** Of all its plans together. */
    public Frontier frontier() {
        return Frontier.ofAll(offers());
    }

    List<Offers> offers() {
        return entries.stream().flatMap(entry -> entry.offers().stream()).toList();
    }

    public List<Quote> quotes() {
        return entries.stream()
                .flatMap(entry ->
                        entry.plan().tasks().stream().flatMap(task -> entry.round().quotes(task.id()).stream()))
                .toList();
    }

    /** The delay that is expected of a bid, if its plan can be bought at all. */
    public Optional<Duration> expected(Bid bid) {
        return offers().stream()
                .flatMap(offers -> offers.lots().stream())
                .filter(lot -> lot.task().equals(bid.task()))
                .flatMap(lot -> lot.bids().stream())
                .filter(bid::isLike)
                .map(Bid::delay)
                .findFirst();
    }

    /** Why there is no purchase. */
    public AgoraException failure() {
        List<Deal> deals = frontier().deals();
        if (deals.isEmpty()) {

            return noTaker(finest()).hint("EXPLAIN BIDS lists who refused what." + leeway());
        }
        if (terms.budget()
                .map(curve -> deals.stream().anyMatch(deal -> deal.fits(curve)))
                .orElse(true)) {
            return firstRowTooLate();
        }
        String best = "the fastest " + described(deals.get(0))
                + (deals.size() == 1 ? "" : ", and the cheapest " + described(deals.get(deals.size() - 1)));
        return Problem.OVER_BUDGET
                .with(terms.budget().orElseThrow(), best)
                .hint("EXPLAIN FRONTIER lists what is on offer." + leeway());
    }

    private AgoraException firstRowTooLate() {
        Duration soonest = offers().stream()
                .flatMap(offers -> FirstRow.candidates(offers).stream()
                        .filter(deal -> terms.budget().map(deal::fits).orElse(true))
                        .map(offers::firstRow))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return Problem.FIRST_ROW_TOO_LATE
                .with(
                        terms.budget()
                                .map(curve -> " under the budget '" + curve + "'")
                                .orElse(""),
                        Durations.format(terms.firstRowWithin().orElseThrow()),
                        soonest.toNanos() / 1e6)
                .hint(
                        "Raise first_row_within, or leave out what makes the query read all its rows first, such as ORDER BY."
                                + leeway());
    }

    private String leeway() {
        return terms.minCoverage() < 1
                ? " A min_coverage of " + terms.minCoverage() + " does not let enough be left out."
                : "";
    }

    /** The plan whose holders only scan, if there is one. A bid that it lacks is about the fragments and not the work. */
    Entry finest() {
        return entries.stream()
                .filter(entry -> !entry.plan().readsStandIn())
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    /** How good each plan's best deal is, the greater the better; minus infinity where there is none. */
    List<Double> merits() {
        return entries.stream()
                .map(entry ->
                        entry.offers().flatMap(this::choose).map(this::merit).orElse(Double.NEGATIVE_INFINITY))
                .toList();
    }

    private double merit(Deal deal) {
        return terms.budget()
                .flatMap(deal::surplus)
                .map(Money::micros)
                .orElse(-deal.delay().toNanos());
    }

    private Optional<Deal> choose(Offers offers) {
        Optional<Deal> best = chooseByLastRow(offers);
        if (best.isEmpty() || terms.firstRowWithin().isEmpty()) {
            return best;
        }
        Predicate<Deal> prompt =
                deal -> offers.firstRow(deal).compareTo(terms.firstRowWithin().get()) <= 0;
        return best.filter(prompt).or(() -> {
            Frontier others = Frontier.among(
                    FirstRow.candidates(offers).stream().filter(prompt).toList());
            return others.deals().isEmpty()
                    ? Optional.empty()
                    : terms.budget().map(others::choose).orElseGet(() -> Optional.of(others.chooseFastest()));
        });
    }

    private Optional<Deal> chooseByLastRow(Offers offers) {
        boolean greedy = terms.selection() == Terms.Selection.GREEDY;
        if (terms.budget().isEmpty()) {
            return Optional.of(
                    greedy ? Greedy.chooseFastest(offers) : Frontier.of(offers).chooseFastest());
        }
        Budget budget = terms.budget().get();
        return (greedy ? Greedy.choose(offers, budget) : Optional.<Deal>empty())
                .or(() -> Frontier.of(offers).choose(budget));
    }

    private static String described(Deal deal) {
        return String.format(
                Locale.ROOT, "takes %.1f ms and costs %s", deal.delay().toNanos() / 1e6, deal.cost());
    }

    private static AgoraException noTaker(Entry entry) {
        Task task = entry.plan().tasks().stream()
                .filter(candidate -> entry.round().bids(candidate.id()).isEmpty())
                .findFirst()
                .orElseThrow();
        return Problem.NO_TAKER.with("the " + task.summary() + " (" + entry.refusals(task) + ")");
    }
}
