package org.agoradb.coordinator.market;

import static org.agoradb.coordinator.quality.Plans.bid;
import static org.agoradb.coordinator.quality.Plans.fragment;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.agoradb.broker.MadeRounds;
import org.agoradb.broker.Round;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.choice.Ending;
import org.agoradb.coordinator.choice.Lot;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.coordinator.quality.Plans;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Forwarding;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.StridedPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an auction's bids lead the home site to choose, when the user bounds the first row or allows fewer fragments. */
class OmissionsTest {
    private static final List<Quote> FOUR = List.of(
            bid(1, 1, 1, 900, 0),
            bid(2, 2, 8, 100, 0),
            bid(3, 3, 4, 100, 0),
            bid(4, 4, 2, 500, 0),
            bid(5, 1, 0, 10, 0));

    @ParameterizedTest
    @CsvSource({
        "10@1h, 0.25, 2",
        "5@1h, 0.25, 2 3",
        "5@1h, 0.75, 2",
        "99@600ms, 0.25, 1",
        "99@200ms, 0.25, 1 4",
        "0.5@1h, 0, 2 3 4",
        "5@1h, 0.8, ''"
    })
    void leavesOutTheFewestOfTheDearestOrSlowestFragments(String budget, double least, String missing) {
        assertThat(missing(Omissions.after(auction(Plans.SORTED, FOUR, terms(budget, least, 0)), false)))
                .isEqualTo(missing);
    }

    @Test
    void leavesOutWhatNobodyOffersAndSaysWhy() {
        List<Quote> quotes = new ArrayList<>(FOUR);
        quotes.set(2, new Refusal(new TaskId(3), Plans.site(3), "closed"));

        assertThat(Omissions.after(auction(Plans.SORTED, quotes, terms("99@1h", 0.75, 0)), false)
                        .orElseThrow()
                        .missing())
                .isEqualTo(Map.of(fragment(3), "site3: closed"));
        assertThat(Omissions.after(auction(Plans.SORTED, quotes, terms("99@1h", 0.76, 0)), false))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0.25, 2 3", "0.75, 2", "0.9, ''"})
    void takesBackTheCheapestFragmentsThatTheCoverageNeeds(double least, String missing) {
        Auction whole = auction(Plans.SORTED, FOUR, terms("99@1h", least, 0));
        Coverage before = whole.coverage().without(List.of(fragment(2), fragment(3), fragment(4)), "dear");

        assertThat(missing(Omissions.restored(whole, before))).isEqualTo(missing);
    }

    @Test
    void aBoundOnTheFirstRowBuysADealThatIsDearerAndEndsLater() {
        List<Quote> quotes = List.of(bid(1, 1, 1, 10, 0), bid(2, 1, 1, 500, 0), bid(2, 2, 2, 900, 850));

        assertThat(lastSite(auction(Plans.SORTED, quotes, terms("9@1h", 1, 0)))).isEqualTo("site1");
        assertThat(lastSite(auction(Plans.SORTED, quotes, terms("9@1h", 1, 60))))
                .isEqualTo("site2");
        assertThat(auction(Plans.SORTED, quotes, terms("9@1h", 1, 59)).failure())
                .hasMessage(
                        "no plan under the budget '9@3600s' gives its first row within 59ms: the soonest takes 60.0 ms");
        assertThat(auction(Plans.SORTED, quotes, terms("2@1h", 1, 60)).purchase())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"100, 110", "200, 110", "201, 510", "301, 910", "9999, 910"})
    void aLimitWaitsOnlyForTheProducersThatItTakesToFillIt(long limit, long millis) {
        assertThat(auction(Plans.limited(limit), FOUR, terms("99@1h", 1, 0))
                        .purchase()
                        .orElseThrow()
                        .deal()
                        .delay())
                .hasMillis(millis);
    }

    @Property(tries = 200, seed = "1996")
    void whateverIsChosenKeepsToTheTerms(@ForAll long seed) {
        Random random = new Random(seed);
        int fragments = 1 + random.nextInt(6);
        List<Quote> quotes = new ArrayList<>();
        for (int task = 1; task <= fragments; task++) {
            int millis = 1 + random.nextInt(500);
            quotes.add(
                    random.nextInt(8) == 0
                            ? new Refusal(new TaskId(task), Plans.site(task), "no")
                            : bid(task, task, random.nextInt(9), millis, random.nextInt(millis)));
        }
        for (int site = 1; site <= 3; site++) {
            int millis = 1 + random.nextInt(500);
            quotes.add(bid(fragments + 1, site, random.nextInt(9), millis, random.nextInt(millis)));
        }
        Terms terms = terms(
                random.nextInt(30) + "@" + (1 + random.nextInt(1200)) + "ms",
                random.nextInt(10) / 10.0,
                1 + random.nextInt(800));
        Auction auction = auction(
                List.of(Plans.SORTED, Plans.FORWARDED, Plans.limited(150)).get(random.nextInt(3)), quotes, terms);

        Optional<Offers> offers = auction.entries().get(0).offers();
        Predicate<Deal> allowed = deal -> deal.fits(terms.budget().orElseThrow())
                && offers.orElseThrow()
                                .firstRow(deal)
                                .compareTo(terms.firstRowWithin().orElseThrow())
                        <= 0;
        if (auction.purchase().isPresent()) {
            assertThat(auction.purchase().get().deal()).matches(allowed);
        } else {
            assertThat(auction.failure().sqlState()).isEqualTo(offers.isPresent() ? "53A01" : "53A02");
            Omissions.after(auction, random.nextBoolean())
                    .ifPresent(
                            less -> assertThat(less.share()).isLessThan(1).isGreaterThan(terms.minCoverage() - 1e-3));
        }
    }

    private static String lastSite(Auction auction) {
        Purchase purchase = auction.purchase().orElseThrow();
        return purchase.winner(purchase.plan().last()).site().name();
    }

    private static String missing(Optional<Coverage> coverage) {
        return coverage.stream()
                .flatMap(less -> less.missing().keySet().stream())
                .map(fragment -> String.valueOf(fragment.number()))
                .sorted()
                .collect(Collectors.joining(" "));
    }

    private static Terms terms(String budget, double least, long firstRowMillis) {
        return new Terms(
                "ada",
                "",
                Optional.of(Budget.parse(budget)),
                Terms.Protocol.BID,
                Terms.Selection.GREEDY,
                Duration.ZERO,
                least,
                Optional.of(Duration.ofMillis(firstRowMillis)).filter(limit -> !limit.isZero()));
    }

    /** Each scan gives 100 rows, and links take no time. */
    private static Auction auction(Operator last, List<Quote> quotes, Terms terms) {
        StridedPlan plan = Plans.of(quotes.get(quotes.size() - 1).task().number() - 1, last);
        Round round = MadeRounds.of(plan.tasks(), quotes);
        List<Lot> lots = plan.tasks().stream()
                .map(task -> new Lot(task.id(), task.stride(), List.of(), 0, round.bids(task.id())))
                .toList();
        Optional<Ending> ending = Forwarding.of(last)
                .map(forwarding -> new Ending(
                        forwarding, Maps.toMap(plan.last().inputs().get(0).producers(), producer -> 100.0)));
        Optional<Offers> offers = lots.stream().anyMatch(lot -> lot.bids().isEmpty())
                ? Optional.empty()
                : Optional.of(new Offers(lots, Plans.site(1), (from, to, bytes) -> Duration.ZERO, ending));
        return new Auction(List.of(new Auction.Entry(plan, round, offers)), terms, Coverage.of(plan));
    }
}
