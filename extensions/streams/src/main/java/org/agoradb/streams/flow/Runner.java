package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Frame;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.type.Interval;
import org.jspecify.annotations.Nullable;

/** Window functions, over partitions that run on in order of time or that each lie within one time. */
final class Runner implements Sequencer.Reader {
    private static final int LONGEST_LAG = 1000;
    private static final long TOTALS = 1;
    private static final long EARLIER = 2;
    private static final long FRAMED = 3;

    private record Lag(int rows, Term value, Term otherwise, Term.Cell result) {}

    private final class Partition {
        final List<@Nullable Object> values = key.read();
        final List<@Nullable Object> totals = folds.start();
        final Slide frame = new Slide(folds);
        final Deque<List<@Nullable Object>> earlier = new ArrayDeque<>();
        long rows;
        long ranks;
        long last;
    }

    private final Frame frame;
    private final boolean closed;
    private final Cells row;
    private final Cells key;
    private final Comparator<List<@Nullable Object>> order;
    private final Folds folds;
    private final List<Lag> lags = new ArrayList<>();
    private final Map<SetFunction, List<Term.Cell>> counters = new EnumMap<>(SetFunction.class);
    private final OptionalLong reach;
    private final int longestLag;
    private final Runnable next;
    private final Map<List<@Nullable Object>, Partition> partitions = new LinkedHashMap<>();
    private final Alarms<Partition> idle = new Alarms<>();

    /** It is {@code closed} if a time is in its partition, so that all of a partition's rows come at once. */
    Runner(Window window, boolean closed, Terms terms, Runnable next) {
        this.frame = window.frame();
        this.closed = closed;
        this.row = terms.cells(window.input().columns());
        this.key = terms.cells(window.partition());
        this.order = Terms.ordering(window.order(), window.input().columns());
        this.next = next;
        List<Measure> framed = new ArrayList<>();
        for (Measure measure : window.measures()) {
            switch (measure.function()) {
                case ROW_NUMBER, RANK, DENSE_RANK ->
                    counters.computeIfAbsent(measure.function(), unused -> new ArrayList<>())
                            .add(terms.cell(measure.column()));
                case LAG -> lags.add(lag(measure, terms));
                default -> framed.add(measure);
            }
        }
        this.folds = new Folds(framed, terms);
        this.reach = framed.isEmpty() ? OptionalLong.empty() : reach(framed);
        this.longestLag = lags.stream().mapToInt(Lag::rows).max().orElse(0);
    }

    private static Lag lag(Measure measure, Terms terms) {
        List<Expression> in = measure.arguments();
        if (!((in.size() > 1 ? in.get(1) : Literal.of(1)) instanceof Literal offset
                && offset.value() instanceof Long rows
                && rows >= 1
                && rows <= LONGEST_LAG)) {
            throw Problem.NOT_CONTINUOUS.with("lag() by other than a constant from 1 to " + LONGEST_LAG);
        }
        return new Lag(
                rows.intValue(),
                terms.of(in.get(0)),
                in.size() > 2 ? terms.of(in.get(2)) : () -> null,
                terms.cell(measure.column()));
    }

    /** How far the frame goes back, in rows or microseconds; empty if to the start. */
    private OptionalLong reach(List<Measure> measures) {
        boolean unbounded = frame.start().edge() == Frame.Edge.UNBOUNDED_PRECEDING;
        if (frame.exclusion() != Frame.Exclusion.NO_OTHERS
                || frame.unit() == Frame.Unit.GROUPS
                || !(frame.end().edge() == Frame.Edge.CURRENT_ROW || (closed && unbounded && isWhole()))) {
            throw Problem.NOT_CONTINUOUS.with(
                    "a frame that does not end at the current row, or has GROUPS or EXCLUDE,");
        } else if (unbounded) {
            return OptionalLong.empty();
        } else if (measures.stream()
                .anyMatch(measure -> measure.function().invokes()
                        && !Routine.leading(measure.arguments()).shape().merges())) {
            throw Problem.NOT_CONTINUOUS.with("a sliding frame over a user's aggregate that cannot merge");
        }
        Object offset = frame.start().offset().map(Literal::value).orElse(0L);
        if (frame.unit() == Frame.Unit.RANGE && (closed || (offset instanceof Interval span && span.months() != 0))) {
            throw Problem.NOT_CONTINUOUS.with("a RANGE within a window, or of months,");
        }
        return OptionalLong.of(
                offset instanceof Interval span
                        ? span.nominalMicros()
                                .min(BigInteger.valueOf(Long.MAX_VALUE / 2))
                                .longValue()
                        : (Long) offset);
    }

    private boolean isWhole() {
        return frame.end().edge() == Frame.Edge.UNBOUNDED_FOLLOWING;
    }

    @Override
    public boolean takesTiesApart() {
        return !closed
                && !counters.containsKey(SetFunction.RANK)
                && !counters.containsKey(SetFunction.DENSE_RANK)
                && (folds.size() == 0 || frame.unit() == Frame.Unit.ROWS);
    }

    @Override
    public void take(long time, List<List<@Nullable Object>> rows) {
        Map<Partition, List<List<@Nullable Object>>> shares = new LinkedHashMap<>();
        for (List<@Nullable Object> values : rows) {
            row.load(values);
            shares.computeIfAbsent(present(), unused -> new ArrayList<>()).add(values);
        }
        shares.forEach((partition, share) -> {
            if (isWhole()) {
                share.forEach(values -> enter(partition, time, values));
            }
            for (int from = 0, to = 1; to <= share.size(); to++) {
                if (to == share.size() || order.compare(share.get(from), share.get(to)) != 0) {
                    give(partition, time, share.subList(from, to));
                    from = to;
                }
            }
            touch(partition, time);
        });
        if (closed) {
            partitions.clear();
        }
    }

    private Partition present() {
        return partitions.computeIfAbsent(key.key(), unused -> new Partition());
    }

    private void give(Partition partition, long time, List<List<@Nullable Object>> peers) {
        boolean byRows = frame.unit() == Frame.Unit.ROWS;
        if (!byRows && !isWhole()) {
            peers.forEach(values -> enter(partition, time, values));
        }
        count(SetFunction.RANK, partition.rows + 1);
        count(SetFunction.DENSE_RANK, ++partition.ranks);
        for (List<@Nullable Object> values : peers) {
            count(SetFunction.ROW_NUMBER, ++partition.rows);
            if (byRows && !isWhole()) {
                enter(partition, partition.rows, values);
            }
            for (Lag lag : lags) {
                boolean exists = partition.earlier.size() >= lag.rows;
                row.load(exists ? requireNonNull(Iterables.get(partition.earlier, lag.rows - 1)) : values);
                lag.result.value = (exists ? lag.value : lag.otherwise).get();
            }
            partition.earlier.push(values);
            if (partition.earlier.size() > longestLag) {
                partition.earlier.removeLast();
            }
            row.load(values);
            folds.finish(reach.isPresent() ? partition.frame.total() : partition.totals);
            next.run();
        }
    }

    private void count(SetFunction counter, long value) {
        counters.getOrDefault(counter, List.of()).forEach(cell -> cell.value = value);
    }

    private void enter(Partition partition, long place, List<@Nullable Object> values) {
        row.load(values);
        List<@Nullable Object> states = reach.isPresent() ? folds.start() : partition.totals;
        folds.step(states);
        if (reach.isPresent()) {
            partition.frame.push(place, states);
            partition.frame.dropBefore(LongMath.saturatedSubtract(place, reach.getAsLong()));
        }
    }

    /** A partition of which nothing but a span of time is remembered can be forgotten once that has passed. */
    private void touch(Partition partition, long time) {
        if (reach.isPresent() && frame.unit() == Frame.Unit.RANGE && counters.isEmpty() && lags.isEmpty()) {
            idle.cancel(partition.last + reach.getAsLong(), partition);
            idle.set(time + reach.getAsLong(), partition);
        }
        partition.last = time;
    }

    @Override
    public void advance(long least, boolean flush) {
        idle.ring(least, partition -> {
            key.load(partition.values);
            partitions.remove(key.key());
        });
    }

    @Override
    public void save(Saver saver) {
        for (Partition partition : partitions.values()) {
            key.load(partition.values);
            saver.add(
                    key,
                    TOTALS,
                    partition.values,
                    joined(List.of(partition.rows, partition.ranks, partition.last), partition.totals));
            partition.earlier.forEach(values -> saver.add(key, EARLIER, partition.values, values));
            partition
                    .frame
                    .entries()
                    .forEach(entry ->
                            saver.add(key, FRAMED, partition.values, joined(List.of(entry.place()), entry.states())));
        }
    }

    private static List<@Nullable Object> joined(List<Long> numbers, List<@Nullable Object> values) {
        List<@Nullable Object> both = new ArrayList<>(numbers);
        both.addAll(values);
        return both;
    }

    @Override
    public void restore(long kind, List<@Nullable Object> saved) {
        key.load(saved);
        Partition partition = present();
        List<@Nullable Object> rest = saved.subList(key.size(), saved.size());
        IntToLongFunction number = position -> (Long) requireNonNull(rest.get(position));
        if (kind == EARLIER) {
            partition.earlier.add(rest);
        } else if (kind == FRAMED) {
            partition.frame.push(number.applyAsLong(0), rest.subList(1, rest.size()));
        } else {
            partition.rows = number.applyAsLong(0);
            partition.ranks = number.applyAsLong(1);
            touch(partition, number.applyAsLong(2));
            Collections.copy(partition.totals, rest.subList(3, rest.size()));
        }
    }
}
