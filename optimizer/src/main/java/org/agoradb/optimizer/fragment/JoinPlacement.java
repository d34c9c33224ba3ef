package org.agoradb.optimizer.fragment;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.JoinKeys;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.optimizer.rewrite.Rewriting;

/** Chooses where a join runs: beside both sides, beside one with the other sent over, or away from both. */
final class JoinPlacement {
    /** What an exchange costs before it carries anything, in bytes that could be sent in that time. */
    private static final double EXCHANGE_BYTES = 100_000;

    private final Exchanges exchanges;
    private final Join join;
    private final Piece left;
    private final Piece right;

    /** Each equality between a column of the left and one of the right. */
    private final List<List<Column>> pairs = new ArrayList<>();

    private record Option(double bytes, Supplier<Piece> piece) {}

    JoinPlacement(Exchanges exchanges, Join join, Piece left, Piece right) {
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

    Piece place() {
        boolean together =
                left.isUndivided() && left.parts().keySet().equals(right.parts().keySet());
        boolean alike = left.layout().equals(right.layout())
                && pairs.stream()
                        .anyMatch(pair -> left.keys().contains(pair.get(0))
                                && right.keys().contains(pair.get(1)));
        if (together || alike) {
            return slotBySlot(left, alike ? right : copied(right.plan(), right, left));
        }
        double leftBytes = exchanges.bytes(left);
        double rightBytes = exchanges.bytes(right);
        List<Option> options = new ArrayList<>();
        // A side may be copied to several tasks only if none of its rows is kept for lack of a match, or kept once.
        if (left.isUndivided() || join.kind() != Join.Kind.FULL) {
            options.add(new Option(rightBytes * left.parts().size(), () -> slotBySlot(left, broadcast(right, left))));
        }
        if (right.isUndivided() || join.kind() == Join.Kind.INNER) {
            options.add(new Option(leftBytes * right.parts().size(), () -> slotBySlot(broadcast(left, right), right)));
        }
        for (List<Column> pair : pairs) {
            if (left.layout().isRoutable() && left.keys().contains(pair.get(0))) {
                options.add(new Option(
                        rightBytes + EXCHANGE_BYTES,
                        () -> slotBySlot(left, exchanges.route(right, pair.get(1), left.layout()))));
            }
            if (right.layout().isRoutable() && right.keys().contains(pair.get(1))) {
                options.add(new Option(
                        leftBytes + EXCHANGE_BYTES,
                        () -> slotBySlot(exchanges.route(left, pair.get(0), right.layout()), right)));
            }
        }
        options.add(new Option(leftBytes + rightBytes + 2 * EXCHANGE_BYTES, () -> away(leftBytes + rightBytes)));
        return Collections.min(options, comparingDouble(Option::bytes)).piece.get();
    }

    private Piece away(double bytes) {
        if (pairs.isEmpty() || bytes < Exchanges.GATHERED_BYTES) {
            return slotBySlot(exchanges.gather(left), exchanges.gather(right));
        }
        List<Column> pair = Collections.max(
                pairs,
                comparingDouble(candidate ->
                        exchanges.estimate(left).spread(candidate.get(0)).distinct()));
        Layout layout =
                Exchanges.free(Math.max(left.parts().size(), right.parts().size()));
        return slotBySlot(exchanges.route(left, pair.get(0), layout), exchanges.route(right, pair.get(1), layout));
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
