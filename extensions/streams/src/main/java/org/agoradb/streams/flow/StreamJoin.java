package org.agoradb.streams.flow;

import com.google.common.collect.Iterables;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.JoinKeys;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Join;
import org.jspecify.annotations.Nullable;

/** Joins two streams. Each row is kept for as long as one that is yet to come could match it. */
final class StreamJoin implements Stateful {
    private static final class Held {
        final List<@Nullable Object> key;
        final List<@Nullable Object> values;
        boolean matched;

        Held(List<@Nullable Object> key, List<@Nullable Object> values) {
            this.key = key;
            this.values = values;
        }
    }

    private record Side(
            Cells row,
            Tuple key,
            Term time,
            Progress other,
            boolean outer,
            Map<List<@Nullable Object>, Set<Held>> held,
            Alarms<Held> expiries) {
        Held hold() {
            Held added = new Held(key.key(), row.read());
            held.computeIfAbsent(added.key, unused -> new LinkedHashSet<>()).add(added);
            expiries.set(time.micros(), added);
            return added;
        }
    }

    private final List<Side> sides;
    private final Term condition;
    private final boolean forgets;
    private final Runnable next;

    /** It {@code forgets} at a time-out if its rows go on to an operator that will have finished with their time. */
    StreamJoin(Join join, Terms terms, Timing timing, boolean forgets, Runnable next) {
        if (join.isLateral()) {
            throw Problem.NOT_CONTINUOUS.with("a lateral stream");
        }
        JoinKeys keys = JoinKeys.of(join);
        BiFunction<Integer, Boolean, Side> side = (number, outer) -> {
            Operator input = join.inputs().get(number);
            Timing.Expiry expiry = timing.expiry(join, input);
            return new Side(
                    terms.cells(input.columns()),
                    terms.tuple(number == 0 ? keys.left() : keys.right()),
                    terms.of(expiry.own()),
                    expiry.other(),
                    outer,
                    new LinkedHashMap<>(),
                    new Alarms<>());
        };
        this.sides =
                List.of(side.apply(0, join.kind() != Join.Kind.INNER), side.apply(1, join.kind() == Join.Kind.FULL));
        this.condition = terms.of(join.condition());
        this.forgets = forgets;
        this.next = next;
    }

    Tuple route(int side) {
        return sides.get(side).key;
    }

    void add(int side) {
        Held added = sides.get(side).hold();
        Side other = sides.get(1 - side);
        for (Held candidate :
                added.key.contains(null) ? Set.<Held>of() : other.held.getOrDefault(added.key, Set.of())) {
            other.row.load(candidate.values);
            if (condition.holds()) {
                added.matched = true;
                candidate.matched = true;
                next.run();
            }
        }
    }

    @Override
    public void advance(long watermark, boolean flush) {
        for (Side side : sides) {
            side.expiries.ring(side.other.least(watermark, flush && forgets), held -> release(side, held));
            if (flush && side.outer) {
                for (Held held : side.held.values().stream()
                        .flatMap(Set::stream)
                        .filter(each -> !each.matched)
                        .toList()) {
                    side.row.load(held.values);
                    side.expiries.cancel(side.time.micros(), held);
                    release(side, held);
                }
            }
        }
    }

    private void release(Side side, Held held) {
        side.held.computeIfPresent(held.key, (key, rows) -> rows.remove(held) && rows.isEmpty() ? null : rows);
        if (side.outer && !held.matched) {
            sides.forEach(each -> each.row.clear());
            side.row.load(held.values);
            next.run();
        }
    }

    @Override
    public void save(Saver saver) {
        for (int number = 0; number < sides.size(); number++) {
            Side side = sides.get(number);
            for (Held held : Iterables.concat(side.held.values())) {
                side.row.load(held.values);
                saver.add(side.key, number, held.values, List.of(held.matched));
            }
        }
    }

    @Override
    public void restore(long kind, List<@Nullable Object> saved) {
        Side side = sides.get((int) kind);
        side.row.load(saved);
        side.hold().matched = Boolean.TRUE.equals(saved.get(side.row.size()));
    }
}
