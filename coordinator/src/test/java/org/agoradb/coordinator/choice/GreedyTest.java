package org.agoradb.coordinator.choice;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;
import org.junit.jupiter.api.Test;

class GreedyTest {
    private static final SiteId HOME = site(1);
    private static final Links INSTANT = (from, to, bytes) -> Duration.ZERO;
    private static final Links MILLISECOND_A_BYTE = (from, to, bytes) -> Duration.ofMillis((long) bytes);

    @Test
    void takesSlowerBidWhenItSavesMoreThanTheCurveFalls() {
        Offers offers = offers(INSTANT, lot(1, 1, bid(1, 1, 8, 100), bid(1, 2, 3, 500)));

        assertThat(winners(Greedy.choose(offers, Budget.parse("20@0s, 10@1s")))).containsExactly(site(2));
        assertThat(winners(Greedy.choose(offers, Budget.parse("20@0s, 0@1s")))).containsExactly(site(1));
    }

    @Test
    void spendsScarceTimeOnTheBestSavingPerDelay() {
        Offers offers = offers(
                INSTANT,
                lot(1, 1, bid(1, 1, 10, 100), bid(1, 2, 4, 500)),
                lot(2, 2, bid(2, 1, 10, 100), bid(2, 2, 5, 300)),
                lot(3, 3, bid(3, 1, 10, 100), bid(3, 2, 5, 300)));

        assertThat(winners(Greedy.choose(offers, Budget.parse("30@700ms")))).containsExactly(site(1), site(2), site(2));
    }

    @Test
    void refusesWhatIsTooSlowOrTooDear() {
        Offers offers = offers(INSTANT, lot(1, 1, bid(1, 1, 8, 100), bid(1, 2, 3, 500)));

        assertThat(Greedy.choose(offers, Budget.parse("100@99ms"))).isEmpty();
        assertThat(Greedy.choose(offers, Budget.parse("7@499ms"))).isEmpty();
    }

    @Test
    void spreadsAStrideOverSitesBecauseOneSitesTasksAddUp() {
        Offers offers = offers(INSTANT, lot(1, 1, bid(1, 1, 1, 100), bid(1, 2, 1, 150)), lot(2, 1, bid(2, 1, 1, 100)));

        assertThat(offers.fastest().delay()).isEqualTo(Duration.ofMillis(150));
    }

    @Test
    void keepsATaskBesideItsInputWhenShippingIsSlow() {
        List<Lot.Shipment> input = List.of(new Lot.Shipment(new TaskId(1), 80));
        Lot merge = new Lot(new TaskId(2), 2, input, 5, List.of(bid(2, 1, 1, 10), bid(2, 2, 1, 50)));

        Deal deal = Greedy.chooseFastest(offers(MILLISECOND_A_BYTE, lot(1, 1, bid(1, 2, 1, 100)), merge));

        assertThat(winners(Optional.of(deal))).containsExactly(site(2), site(2));
        assertThat(deal.delay()).isEqualTo(Duration.ofMillis(100 + 50 + 5));
    }

    @Test
    void withoutABudgetPriceBreaksOnlyNearTies() {
        Offers offers = offers(INSTANT, lot(1, 1, bid(1, 1, 9, 100), bid(1, 2, 5, 104), bid(1, 3, 1, 110)));

        assertThat(winners(Optional.of(Greedy.chooseFastest(offers)))).containsExactly(site(2));
    }

    @Property(seed = "1996", tries = 1000)
    void isNeverOverTheCurveNorBetterThanExhaustiveSearch(@ForAll long seed) {
        Random random = new Random(seed);
        List<Lot> lots = randomLots(random);
        int end = 100 + random.nextInt(900);
        Budget budget = Budget.parse("%d@50ms, %d@%dms".formatted(30 + random.nextInt(90), random.nextInt(30), end));
        Offers offers = new Offers(lots, HOME, MILLISECOND_A_BYTE);

        Optional<Money> optimum = Lists.cartesianProduct(
                        lots.stream().map(Lot::bids).toList())
                .stream()
                .flatMap(bids -> surplus(lots, bids, budget).stream())
                .max(Comparator.naturalOrder());
        Optional<Deal> chosen = Greedy.choose(offers, budget);

        if (offers.fastest().fits(budget)) {
            assertThat(chosen).isPresent();
        }
        chosen.ifPresent(deal -> {
            List<Bid> bids =
                    lots.stream().map(lot -> deal.winners().get(lot.task())).toList();
            assertThat(deal.surplus(budget)).isEqualTo(surplus(lots, bids, budget));
            assertThat(deal.surplus(budget).orElseThrow()).isBetween(Money.ZERO, optimum.orElseThrow());
        });
    }

    /** The delay model, written a second time. Task i is at position i. */
    private static Optional<Money> surplus(List<Lot> lots, List<Bid> bids, Budget budget) {
        long[][] busy = new long[lots.size() + 1][4];
        long cost = 0;
        for (int i = 0; i < lots.size(); i++) {
            Bid bid = bids.get(i);
            double wait = lots.get(i).inputs().stream()
                    .filter(input -> !bids.get(input.producer().number()).site().equals(bid.site()))
                    .mapToDouble(Lot.Shipment::bytes)
                    .max()
                    .orElse(0);
            double delivery = i == lots.size() - 1 && !bid.site().equals(HOME)
                    ? lots.get(i).resultBytes()
                    : 0;
            int site = Integer.parseInt(bid.site().name().substring("site".length()));
            busy[lots.get(i).stride()][site] += bid.delay().toMillis() + (long) (wait + delivery);
            cost += bid.cost().micros();
        }
        long millis = Arrays.stream(busy)
                .mapToLong(stride -> Arrays.stream(stride).max().orElseThrow())
                .sum();
        Money total = new Money(cost);
        return budget.worthAt(Duration.ofMillis(millis)).map(worth -> worth.minus(total));
    }

    private static List<Lot> randomLots(Random random) {
        List<Lot> lots = new ArrayList<>();
        int tasks = 1 + random.nextInt(6);
        for (int task = 0, stride = 0; task < tasks; task++, stride += random.nextInt(2)) {
            List<Lot.Shipment> inputs = new ArrayList<>();
            for (Lot earlier : lots) {
                if (earlier.stride() < stride && random.nextBoolean()) {
                    inputs.add(new Lot.Shipment(earlier.task(), random.nextInt(60)));
                }
            }
            List<Bid> bids = new ArrayList<>();
            for (int site = 1 + random.nextInt(3); site <= 3; site++) {
                bids.add(bid(task, site, random.nextInt(25), 1 + random.nextInt(150)));
            }
            lots.add(new Lot(new TaskId(task), stride, inputs, random.nextInt(30), bids));
        }
        return lots;
    }

    private static List<SiteId> winners(Optional<Deal> deal) {
        return deal.orElseThrow().winners().values().stream()
                .sorted(Comparator.comparingInt(bid -> bid.task().number()))
                .map(Bid::site)
                .toList();
    }

    private static Offers offers(Links links, Lot... lots) {
        return new Offers(List.of(lots), HOME, links);
    }

    private static Lot lot(int task, int stride, Bid... bids) {
        return new Lot(new TaskId(task), stride, List.of(), 0, List.of(bids));
    }

    private static Bid bid(int task, int site, int credits, int millis) {
        return new Bid(
                new TaskId(task), site(site), Money.ofCredits(credits), Duration.ofMillis(millis), Duration.ofHours(1));
    }

    private static SiteId site(int number) {
        return new SiteId("site" + number);
    }
}
