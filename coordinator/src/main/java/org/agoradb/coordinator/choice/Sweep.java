package org.agoradb.coordinator.choice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;

/**
 * A dynamic programme over the lots, in order of stride. Two partial deals are alike if they keep each site equally
 * busy in the current stride and have the rows that are yet to be shipped at the same sites. Of those that are alike,
 * only the undominated go on.
 *
 * <p>With a tolerance, costs and times that differ by a small factor count as equal, which leaves polynomially many
 * partial deals for a given number of sites and width of stride. In those two the problem is strongly NP-hard: so past
 * {@link #MOST_PARTIALS} only the most promising go on, and the tolerance is no longer assured.
 */
final class Sweep {
    private static final int MOST_PARTIALS = 4000;

    /** Bids for the lots so far; {@code elapsed} covers the finished strides, and {@code busy} the current one. */
    private static final class Partial {
        final Bid[] bids;
        final long cost;
        final long elapsed;
        final long[] busy;
        final long delay;

        Partial(Bid[] bids, long cost, long elapsed, long[] busy) {
            this.bids = bids;
            this.cost = cost;
            this.elapsed = elapsed;
            this.busy = busy;
            this.delay = LongMath.saturatedAdd(elapsed, Longs.max(busy));
        }
    }

    private final Offers offers;
    private final List<Lot> lots;
    private final Map<TaskId, Integer> positions = new HashMap<>();
    private final Map<SiteId, Integer> sites = new HashMap<>();

    /** For each lot, the position of the last one that takes its rows. */
    private final int[] neededUntil;

    /** The logarithm of the factor that one choice may lose. */
    private final double slack;

    Sweep(Offers offers, double tolerance) {
        this.offers = offers;
        this.lots = offers.lots().stream()
                .sorted(Comparator.comparingInt(Lot::stride)
                        .thenComparingInt(lot -> lot.bids().size()))
                .toList();
        this.neededUntil = new int[lots.size()];
        for (int i = 0; i < lots.size(); i++) {
            positions.put(lots.get(i).task(), i);
            lots.get(i).bids().forEach(bid -> sites.putIfAbsent(bid.performer(), sites.size()));
            for (Lot.Shipment input : lots.get(i).inputs()) {
                neededUntil[position(input.producer())] = i;
            }
        }
        this.slack = Math.log1p(tolerance)
                / Math.max(1, lots.stream().filter(Sweep::isChoice).count());
    }

    List<Deal> deals() {
        List<Partial> partials = List.of(new Partial(new Bid[0], 0, 0, new long[sites.size()]));
        for (int i = 0; i < lots.size(); i++) {
            Lot lot = lots.get(i);
            boolean endsStride = i == lots.size() - 1 || lots.get(i + 1).stride() != lot.stride();
            List<Partial> longer = new ArrayList<>();
            for (Partial partial : partials) {
                lot.bids().forEach(bid -> longer.add(extended(partial, lot, bid, endsStride)));
            }
            partials = undominated(longer, i, isChoice(lot) ? slack : 0);
            if (slack > 0 && partials.size() > MOST_PARTIALS) {
                partials = mostPromising(partials);
            }
        }
        return partials.stream()
                .map(whole -> offers.evaluate(Arrays.stream(whole.bids).collect(toMap(Bid::task, bid -> bid))))
                .toList();
    }

    private Partial extended(Partial partial, Lot lot, Bid bid, boolean endsStride) {
        Bid[] bids = Arrays.copyOf(partial.bids, partial.bids.length + 1);
        bids[partial.bids.length] = bid;
        long[] busy = partial.busy.clone();
        int site = site(bid);
        busy[site] = LongMath.saturatedAdd(
                busy[site],
                offers.timeFor(lot, bid, task -> bids[position(task)]).toNanos());
        Partial next =
                new Partial(bids, LongMath.saturatedAdd(partial.cost, bid.cost().micros()), partial.elapsed, busy);
        return endsStride ? new Partial(bids, next.cost, next.delay, new long[busy.length]) : next;
    }

    private List<Partial> undominated(List<Partial> partials, int position, double loss) {
        int[] unshipped = IntStream.rangeClosed(0, position)
                .filter(i -> neededUntil[i] > position && isChoice(lots.get(i)))
                .toArray();
        partials.sort(Comparator.<Partial>comparingLong(partial -> partial.elapsed)
                .thenComparingLong(partial -> partial.cost));
        double factor = Math.exp(loss);
        Map<List<Long>, Long> leastCost = new HashMap<>();
        List<Partial> kept = new ArrayList<>();
        for (Partial partial : partials) {
            List<Long> likeness = likeness(partial, unshipped, loss);
            Long rival = leastCost.get(likeness);
            if (rival == null || rival > partial.cost * factor) {
                leastCost.put(likeness, partial.cost);
                kept.add(partial);
            }
        }
        return kept;
    }

    private List<Long> likeness(Partial partial, int[] unshipped, double loss) {
        long[] likeness = Arrays.copyOf(partial.busy, partial.busy.length + unshipped.length);
        for (int site = 0; loss > 0 && site < partial.busy.length; site++) {
            likeness[site] = likeness[site] == 0 ? -1 : (long) (Math.log((double) likeness[site]) / loss);
        }
        for (int i = 0; i < unshipped.length; i++) {
            likeness[partial.busy.length + i] = site(partial.bids[unshipped[i]]);
        }
        return Longs.asList(likeness);
    }

    /** The frontier of the partial deals by cost and delay so far, then that of the rest, and so on. */
    private static List<Partial> mostPromising(List<Partial> partials) {
        partials.sort(
                Comparator.<Partial>comparingLong(partial -> partial.delay).thenComparingLong(partial -> partial.cost));
        NavigableMap<Long, List<Partial>> layersByLeastCost = new TreeMap<>();
        for (Partial partial : partials) {
            Map.Entry<Long, List<Partial>> first = layersByLeastCost.ceilingEntry(partial.cost);
            List<Partial> layer =
                    first == null ? new ArrayList<>() : requireNonNull(layersByLeastCost.remove(first.getKey()));
            layer.add(partial);
            layersByLeastCost.put(partial.cost, layer);
        }
        return layersByLeastCost.values().stream()
                .flatMap(List::stream)
                .limit(MOST_PARTIALS)
                .toList();
    }

    private int position(TaskId task) {
        return requireNonNull(positions.get(task));
    }

    private int site(Bid bid) {
        return requireNonNull(sites.get(bid.performer()));
    }

    private static boolean isChoice(Lot lot) {
        return lot.bids().size() > 1;
    }
}
