package org.agoradb.bench.market;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.choice.Lot;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;

/**
 * An auction drawn by chance: up to eight tasks in strides, on four sites of different speed and price, with links that
 * take time, under a curve that ends somewhere between the fastest deal and a slow one.
 */
record RandomAuction(Offers offers, Budget budget) {
    private static final int SITES = 4;
    private static final int MOST_TASKS = 8;

    static RandomAuction of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] speed = random.doubles(SITES, 0.3, 3).toArray();
        List<Lot> lots = new ArrayList<>();
        int tasks = random.nextInt(2, MOST_TASKS + 1);
        for (int task = 0, stride = 1; task < tasks; task++) {
            stride += task == tasks - 1 ? 1 : random.nextInt(2);
            int current = stride;
            List<Lot.Shipment> inputs = lots.stream()
                    .filter(earlier -> earlier.stride() == current - 1)
                    .map(earlier -> new Lot.Shipment(earlier.task(), random.nextDouble(4e6)))
                    .toList();
            lots.add(new Lot(
                    new TaskId(task), stride, inputs, random.nextDouble(1e6), bids(new TaskId(task), speed, random)));
        }
        Offers offers = new Offers(lots, site(0), (from, to, bytes) -> Effort.delay(0.005 + bytes / 125e6));
        Deal fastest = offers.fastest();
        double worth = fastest.cost().credits().doubleValue() * random.nextDouble(0.7, 2);
        double seconds = fastest.delay().toNanos() / 1e9;
        return new RandomAuction(
                offers,
                new Budget(List.of(
                        new Budget.Point(Money.ofCredits(worth), Effort.delay(seconds * random.nextDouble(0.5, 1.1))),
                        new Budget.Point(
                                Money.ofCredits(worth * random.nextDouble()),
                                Effort.delay(seconds * random.nextDouble(1.2, 5))))));
    }

    /** The best of all deals, found by trying each. */
    Optional<Deal> optimum() {
        return Lists.cartesianProduct(offers.lots().stream().map(Lot::bids).toList()).stream()
                .map(bids -> offers.evaluate(Maps.uniqueIndex(bids, Bid::task)))
                .filter(deal -> deal.fits(budget))
                .max(comparing(deal -> deal.surplus(budget).orElseThrow()));
    }

    /** A faster site tends to be dearer. */
    private static List<Bid> bids(TaskId task, double[] speed, SplittableRandom random) {
        double seconds = Math.exp(random.nextDouble(Math.log(0.01), 0));
        int holder = random.nextInt(SITES);
        return IntStream.range(0, SITES)
                .filter(site -> site == holder || random.nextBoolean())
                .mapToObj(site -> new Bid(
                        task,
                        site(site),
                        Money.ofCredits(seconds * speed[site] * random.nextDouble(0.5, 2)),
                        Effort.delay(seconds / speed[site] * random.nextDouble(0.7, 1.4)),
                        Duration.ofMinutes(1)))
                .toList();
    }

    private static SiteId site(int number) {
        return new SiteId("site" + number);
    }
}
