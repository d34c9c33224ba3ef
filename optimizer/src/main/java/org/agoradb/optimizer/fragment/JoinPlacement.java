package org.agoradb.optimizer.fragment;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.agoradb.core.estimate.Spread;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.JoinKeys;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/** Chooses where a join runs: beside both sides, beside one with the other sent over, or away from both. */
final class JoinPlacement {
    /** What an exchange costs before it carries anything, in bytes that could be sent in that time. */
    private static final double EXCHANGE_BYTES = 100_000;

    private final Exchanges exchanges;
    private final Ids ids;
    private final Join join;
    private final Piece left;
    private final Piece right;

    /** Each equality between a column of the left and one of the right. */
    private final List<List<Column>> pairs = new ArrayList<>();

    /** One way to bring the sides together, by how often each side's rows are sent and what that comes to. */
    private record Option(double leftCopies, double rightCopies, double bytes, Supplier<Piece> piece) {}

    JoinPlacement(Exchanges exchanges, Ids ids, Join join, Piece left, Piece right) {
        this.ids = ids;
        this.exchanges = exchanges;
        this.join = join;
        this.left = left;
        this.right = right;
        JoinKeys keys = JoinKeys.of(join);
        for (int i = 0; i < keys.left().size(); i++) {
            if (keys.left().get(i) instanceof Column a && keys.right().get(i) instanceof Column b) {
                pairs.add(List.of(a, b));
            }
        }
    }

    Piece left() {
        return left;
    }

    Piece right() {
        return right;
    }

    /** Whether the best way sends any of the left side's rows, or of the right's. */
    boolean ships(boolean leftSide) {
        Option best = best();
        return (leftSide ? best.leftCopies : best.rightCopies) > 0;
    }

    Piece place() {
        Option best = best();
        KeysAhead keys = new KeysAhead(exchanges, ids);
        Optional<Piece> fewerRight = join.kind() == Join.Kind.FULL
                ? Optional.empty()
                : keys.reduce(
                        right, best.rightCopies, left, Lists.map(pairs, pair -> List.of(pair.get(1), pair.get(0))));
        if (fewerRight.isPresent()) {
            return new JoinPlacement(exchanges, ids, join, left, fewerRight.get())
                    .best()
                    .piece
                    .get();
        }
        return (dropsUnmatchedLeft() ? keys.reduce(left, best.leftCopies, right, pairs) : Optional.<Piece>empty())
                .map(fewer -> new JoinPlacement(exchanges, ids, join, fewer, right).best())
                .orElse(best)
                .piece
                .get();
    }

    private boolean dropsUnmatchedLeft() {
        return join.kind() == Join.Kind.INNER || join.kind() == Join.Kind.SEMI;
    }

    private Option best() {
        boolean together =
                left.isUndivided() && left.parts().keySet().equals(right.parts().keySet());
        boolean alike = left.layout().equals(right.layout())
                && pairs.stream()
                        .anyMatch(pair -> left.keys().contains(pair.get(0))
                                && right.keys().contains(pair.get(1)));
        if (together || alike) {
            return new Option(0, 0, 0, () -> slotBySlot(left, alike ? right : copied(right.plan(), right, left)));
        }
        List<Option> options = new ArrayList<>();
        // A side may be copied to several tasks only if none of its rows is kept for lack of a match, or kept once.
        if (left.isUndivided() || join.kind() != Join.Kind.FULL) {
            options.add(option(0, left.parts().size(), 0, () -> slotBySlot(left, broadcast(right, left))));
        }
        if (right.isUndivided() || join.kind() == Join.Kind.INNER) {
            options.add(option(right.parts().size(), 0, 0, () -> slotBySlot(broadcast(left, right), right)));
        }
        for (List<Column> pair : pairs) {
            if (left.layout().isRoutable() && left.keys().contains(pair.get(0))) {
                double copies = unevenness(false, pair.get(1), left.parts().size());
                options.add(option(
                        0,
                        copies,
                        EXCHANGE_BYTES + wayBack(right, pair),
                        () -> slotBySlot(left, routed(false, pair.get(1), left.layout()))));
            }
            if (right.layout().isRoutable() && right.keys().contains(pair.get(1))) {
                double copies = unevenness(true, pair.get(0), right.parts().size());
                options.add(option(
                        copies,
                        0,
                        EXCHANGE_BYTES + wayBack(left, pair),
                        () -> slotBySlot(routed(true, pair.get(0), right.layout()), right)));
            }
        }
        options.add(away());
        return Collections.min(options, comparingDouble(Option::bytes));
    }

    /** The side that is sent sets the join back a stride, which counts for more the longer the links are. */
    private Option option(double leftCopies, double rightCopies, double extraBytes, Supplier<Piece> piece) {
        int depth = Math.max(depth(left, leftCopies), depth(right, rightCopies));
        return new Option(
                leftCopies,
                rightCopies,
                leftCopies * exchanges.bytes(left)
                        + rightCopies * exchanges.bytes(right)
                        + extraBytes
                        + depth * exchanges.strideBytes(),
                piece);
    }

    /** A side that still carries the key that divides it will most likely be joined on that next, back where it was. */
    private double wayBack(Piece side, List<Column> pair) {
        boolean carriesKey = !side.isUndivided() && !side.keys().isEmpty() && Collections.disjoint(side.keys(), pair);
        return carriesKey && join.kind() == Join.Kind.INNER ? exchanges.bytes(Piece.anywhere(join, join)) / 2 : 0;
    }

    private int depth(Piece side, double copies) {
        return exchanges.depth(side) + (copies > 0 && !side.isAnywhere() ? 1 : 0);
    }

    /** A repartition takes as long as its busiest consumer, so a common key counts as if all had that many rows. */
    private double unevenness(boolean leftSide, Column key, int consumers) {
        Spread spread = exchanges.estimate(leftSide ? left : right).spread(key);
        return Math.max(1, consumers * (dropsNulls(leftSide) ? spread.topShare() : spread.busiestShare()));
    }

    private boolean dropsNulls(boolean leftSide) {
        return leftSide ? dropsUnmatchedLeft() : join.kind() != Join.Kind.FULL;
    }

    /** NULL keys would all go to one task, where they match nothing. */
    private Piece routed(boolean leftSide, Column key, Layout layout) {
        Piece side = leftSide ? left : right;
        boolean thins =
                dropsNulls(leftSide) && exchanges.estimate(side).spread(key).isOftenNull();
        return exchanges.route(
                thins ? side.through(new Filter(side.whole(), Conditions.isNotNull(key))) : side, key, layout);
    }

    private Option away() {
        if (pairs.isEmpty() || exchanges.bytes(left) + exchanges.bytes(right) < Exchanges.GATHERED_BYTES) {
            return option(1, 1, 2 * EXCHANGE_BYTES, () -> slotBySlot(exchanges.gather(left), exchanges.gather(right)));
        }
        List<Column> pair = Collections.min(
                pairs,
                comparingDouble(candidate ->
                        exchanges.estimate(left).spread(candidate.get(0)).busiestShare()));
        Layout layout =
                Exchanges.free(Math.max(left.parts().size(), right.parts().size()));
        int slots = layout.ranges().size();
        return option(
                unevenness(true, pair.get(0), slots),
                unevenness(false, pair.get(1), slots),
                2 * EXCHANGE_BYTES,
                () -> slotBySlot(routed(true, pair.get(0), layout), routed(false, pair.get(1), layout)));
    }

    private Piece broadcast(Piece side, Piece target) {
        return copied(target.isUndivided() ? exchanges.gather(side).plan() : exchanges.replica(side), side, target);
    }

    /** All of a side, in each of the target's slots. */
    static Piece copied(Operator plan, Piece side, Piece target) {
        Map<Slot, Operator> parts = new LinkedHashMap<>();
        target.parts().keySet().forEach(slot -> parts.put(slot, plan));
        return new Piece(side.whole(), parts, target.layout(), Set.of());
    }

    /** Joins two pieces whose matching rows share a slot. */
    Piece slotBySlot(Piece a, Piece b) {
        Set<Slot> slots = new LinkedHashSet<>(a.parts().keySet());
        switch (join.kind()) {
            case INNER, SEMI -> slots.retainAll(b.parts().keySet());
            case FULL -> slots.addAll(b.parts().keySet());
            case LEFT, ANTI -> {}
        }
        Map<Slot, Operator> parts = new LinkedHashMap<>();
        slots.forEach(slot -> parts.put(slot, new Join(join.kind(), a.part(slot), b.part(slot), join.condition())));
        Operator whole = new Join(join.kind(), a.whole(), b.whole(), join.condition());
        return parts.isEmpty()
                ? Piece.anywhere(whole, Rewriting.nothing(whole.columns()))
                : new Piece(whole, parts, a.layout(), keys(a, b));
    }

    /** A side that an outer join fills with NULLs no longer tells where a row is. */
    private Set<Column> keys(Piece a, Piece b) {
        Set<Column> keys = new HashSet<>(join.kind() == Join.Kind.FULL ? Set.of() : a.keys());
        if (join.kind() == Join.Kind.INNER) {
            keys.addAll(b.keys());
            pairs.stream()
                    .filter(pair -> !Collections.disjoint(pair, keys))
                    .toList()
                    .forEach(keys::addAll);
        }
        return keys;
    }
}
