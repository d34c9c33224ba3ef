package org.agoradb.coordinator.choice;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;
import org.junit.jupiter.api.Test;

class FrontierTest {
    private static final Links LINKS = (from, to, bytes) -> Duration.ofMillis((long) bytes);

    @Test
    void findsTheDealThatTakesTwoSwapsWhereGreedyFindsNone() {
        List<Lot.Shipment> heavy = List.of(new Lot.Shipment(new TaskId(1), 900));
        Offers offers = new Offers(
                List.of(
                        new Lot(new TaskId(1), 1, List.of(), 0, List.of(bid(1, 1, 10, 100), bid(1, 2, 1, 110))),
                        new Lot(new TaskId(2), 2, heavy, 0, List.of(bid(2, 1, 10, 100), bid(2, 2, 1, 110)))),
                site(1),
                LINKS);
        Budget budget = Budget.parse("5@500ms");
        assertThat(Greedy.choose(offers, budget)).isEmpty();
        assertThat(Frontier.of(offers).choose(budget).map(Deal::cost)).contains(Money.ofCredits(2));
        assertThat(Frontier.of(offers).chooseFastest().delay()).isEqualTo(Duration.ofMillis(200));
    }

    @Property(seed = "2001", tries = 200)
    void isExactWhenSmallAndOtherwiseWithinOnePercent(@ForAll long seed) {
        Random random = new Random(seed);
        Offers offers = offers(random, 1 + random.nextInt(3), 2, 3, random.nextBoolean() ? 10 : 1000);
        List<Deal> all = Lists.cartesianProduct(
                        offers.lots().stream().map(Lot::bids).toList())
                .stream()
                .map(bids -> offers.evaluate(Maps.uniqueIndex(bids, Bid::task)))
                .toList();
        List<Deal> undominated = all.stream()
                .filter(deal -> all.stream().allMatch(other -> !covers(other, deal, 1) || covers(deal, other, 1)))
                .toList();
        assertThat(points(Frontier.of(offers).deals())).isEqualTo(points(undominated));
        List<Deal> approximate = Frontier.approximate(offers).deals();
        assertThat(undominated).allMatch(deal -> approximate.stream().anyMatch(near -> covers(near, deal, 1.01)));
    }

    @Test
    void aPlanFarTooLargeToSearchStillSpansFromFastestToCheapest() {
        Offers offers = offers(new Random(1), 3, 6, 11, 1000);
        List<Deal> deals = Frontier.of(offers).deals();
        assertThat(deals.get(0).delay()).isLessThanOrEqualTo(offers.fastest().delay());
        assertThat(Iterables.getLast(deals).cost()).isEqualTo(offers.cheapest().cost());
        assertThat(deals).hasSizeGreaterThan(10);
    }

    private static Set<String> points(List<Deal> deals) {
        return deals.stream().map(deal -> deal.cost() + "@" + deal.delay()).collect(toSet());
    }

    private static boolean covers(Deal deal, Deal other, double factor) {
        return deal.cost().micros() <= other.cost().micros() * factor
                && deal.delay().toNanos() <= other.delay().toNanos() * factor;
    }

    /** With a small {@code spread} bids lie close together, and the approximation has something to merge. */
    private static Offers offers(Random random, int strides, int width, int sites, int spread) {
        List<Lot> lots = new ArrayList<>();
        for (int task = 0; task < strides * width; task++) {
            int stride = task / width;
            int number = task;
            List<Lot.Shipment> inputs = lots.stream()
                    .filter(earlier -> earlier.stride() < stride && random.nextBoolean())
                    .map(earlier -> new Lot.Shipment(earlier.task(), random.nextInt(spread)))
                    .toList();
            List<Bid> bids = IntStream.rangeClosed(1 + random.nextInt(2), sites)
                    .mapToObj(site -> bid(number, site, 1000 - random.nextInt(spread), 1000 - random.nextInt(spread)))
                    .toList();
            lots.add(new Lot(new TaskId(task), stride, inputs, random.nextInt(spread), bids));
        }
        return new Offers(lots, site(1), LINKS);
    }

    private static Bid bid(int task, int site, int credits, int millis) {
        return new Bid(
                new TaskId(task), site(site), Money.ofCredits(credits), Duration.ofMillis(millis), Duration.ofHours(1));
    }

    private static SiteId site(int number) {
        return new SiteId("site" + number);
    }
}
