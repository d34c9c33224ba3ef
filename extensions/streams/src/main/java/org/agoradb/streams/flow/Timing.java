package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.function.Evaluator;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Segmentation;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Works out which of a plan's columns move on with event time, and how. That is what tells when a window is whole. */
final class Timing {
    /** A row can match nothing more once {@code other}, of the other side, has passed its {@code own} value. */
    record Expiry(Expression own, Progress ownProgress, Progress other) {}

    private final Map<String, Integer> timeColumns;
    private final IdentityHashMap<Operator, Map<Column, Progress>> known = new IdentityHashMap<>();

    /** The columns of constant intervals by which windows hop, with the greatest of each. */
    private final Map<Column, Long> hops = new HashMap<>();

    Timing(Operator plan, Map<String, Integer> timeColumns) {
        this.timeColumns = timeColumns;
        for (Constants constants : plan.all(Constants.class)) {
            long[] spans = constants.rows().stream()
                    .mapToLong(row -> row.size() == 1
                                    && row.get(0) instanceof Interval span
                                    && span.months() == 0
                                    && span.days() == 0
                            ? span.micros()
                            : -1)
                    .sorted()
                    .toArray();
            if (spans.length > 0 && spans[0] >= 0) {
                hops.put(constants.columns().get(0), spans[spans.length - 1]);
            }
        }
    }

    boolean isStream(Scan scan) {
        return timeColumns.containsKey(scan.table().toString());
    }

    /** Whether it reads a stream. */
    boolean flows(Operator plan) {
        return plan.all(Scan.class).stream().anyMatch(this::isStream);
    }

    /** Of an expression over an operator's rows. */
    Optional<Progress> of(Expression expression, Operator rows) {
        if (expression instanceof Column column) {
            return Optional.ofNullable(columns(rows).get(column));
        }
        if (!(expression instanceof Call call) || !call.type().isPointInTime()) {
            return Optional.empty();
        }
        if (call.is(ScalarFunction.SUBTRACT) && call.operand(1) instanceof Column hop && hops.containsKey(hop)) {
            return of(call.operand(0), rows).map(time -> time.lessUpTo(requireNonNull(hops.get(hop))));
        }
        int position = switch (call.function()) {
            case CAST, ASSIGN -> 0;
            // A month on from the 31st can be earlier than one from the 30th.
            case ADD, SUBTRACT ->
                call.operand(1) instanceof Literal literal
                                && literal.value() instanceof Interval span
                                && span.months() == 0
                        ? 0
                        : -1;
            case DATE_BIN, DATE_TRUNC -> 1;
            default -> -1;
        };
        if (position < 0
                || call.operands().stream().filter(Terms::isConstant).count()
                        != call.operands().size() - 1L) {
            return Optional.empty();
        }
        return of(call.operand(position), rows).map(time -> time.through(micros -> applied(call, position, micros)));
    }

    private static long applied(Call call, int position, long micros) {
        List<@Nullable Object> values = new ArrayList<>();
        call.operands().forEach(operand -> values.add(operand instanceof Literal literal ? literal.value() : null));
        values.set(position, Micros.toTimestamp(micros));
        return Micros.of(Values.timestamp(requireNonNull(Evaluator.apply(call.function(), call.type(), values))));
    }

    /** For one side of a join of streams. Throws if the condition lets its rows match for ever. */
    Expiry expiry(Join join, Operator side) {
        Operator other = side.equals(join.left()) ? join.right() : join.left();
        for (Expression condition : Conditions.conjuncts(join.condition())) {
            for (int own = 0; condition instanceof Call call && call.function().isComparison() && own < 2; own++) {
                ScalarFunction comparison =
                        own == 0 ? call.function() : call.function().mirrored();
                Optional<Progress> mine = of(call.operand(own), side);
                Optional<Progress> theirs = of(call.operand(1 - own), other);
                if (mine.isPresent()
                        && theirs.isPresent()
                        && Set.of(ScalarFunction.EQUAL, ScalarFunction.GREATER, ScalarFunction.GREATER_OR_EQUAL)
                                .contains(comparison)) {
                    return new Expiry(call.operand(own), mine.get(), theirs.get());
                }
            }
        }
        throw Problem.NOT_CONTINUOUS
                .with("a join of streams that is not bounded in time")
                .hint("Join on equal windows, or on b.ts BETWEEN a.ts - INTERVAL ... AND a.ts + INTERVAL ....");
    }

    private Map<Column, Progress> columns(Operator operator) {
        Map<Column, Progress> columns = known.get(operator);
        if (columns == null) {
            columns = new HashMap<>();
            add(operator, columns);
            columns.keySet().retainAll(Set.copyOf(operator.columns()));
            known.put(operator, columns);
        }
        return columns;
    }

    private void add(Operator operator, Map<Column, Progress> columns) {
        if (operator instanceof Scan scan) {
            int position = scan.columnIds()
                    .indexOf(timeColumns.getOrDefault(scan.table().toString(), 0));
            if (position >= 0) {
                columns.put(
                        scan.columns().get(position),
                        Progress.ofEvents(scan.columns().get(position)));
            }
        } else if (operator instanceof Project project) {
            Streams.forEachPair(
                    project.columns().stream(),
                    project.values().stream(),
                    (column, value) -> of(value, project.input()).ifPresent(time -> columns.put(column, time)));
        } else if (operator instanceof SetOperation union) {
            for (int i = 0; i < union.columns().size(); i++) {
                united(union, i, columns);
            }
        } else if (operator instanceof Join join) {
            addJoined(join, columns);
        } else if (operator instanceof Segmentation cut) {
            of(cut.time(), cut.input())
                    .ifPresent(time -> columns.put(cut.added().get(1), end(cut, time)));
        } else if (operator instanceof Filter || operator instanceof Aggregate) {
            columns.putAll(columns(operator.inputs().get(0)));
        } else if (operator instanceof Window window) {
            pacer(window).ifPresent(pacer -> addHeld(window.input(), pacer, columns));
        } else if (operator instanceof Sort sort && !sort.keys().isEmpty()) {
            addHeld(sort.input(), sort.keys().get(0).column(), columns);
        }
    }

    /** The column that says when a window function can take a row: one of its partition, or else the first of its order. */
    Optional<Column> pacer(Window window) {
        return Stream.concat(
                        window.partition().stream(),
                        window.order().stream()
                                .limit(1)
                                .filter(key -> !key.descending())
                                .map(SortKey::column))
                .filter(column -> of(column, window.input()).isPresent())
                .findFirst();
    }

    private void united(SetOperation union, int position, Map<Column, Progress> columns) {
        List<Progress> all = IntStream.range(0, union.inputs().size())
                .mapToObj(input -> of(
                        union.sources().get(input).get(position), union.inputs().get(input)))
                .flatMap(Optional::stream)
                .toList();
        if (all.size() == union.inputs().size()) {
            columns.put(
                    union.columns().get(position),
                    all.stream().reduce(Progress::or).orElseThrow());
        }
    }

    /** A session is given once the watermark reaches its end, and any other window with the event that ends it. */
    private static Progress end(Segmentation cut, Progress time) {
        return cut.kind() != Segmentation.Kind.SESSION
                ? time
                : time.through(last -> last + Segmenter.gap(cut))
                        .withLeast(watermark -> LongMath.saturatedAdd(time.least(watermark, false), 1));
    }

    /** A side that an outer join may leave NULL keeps no time. */
    private void addJoined(Join join, Map<Column, Progress> columns) {
        if (!flows(join.right())) {
            columns.putAll(columns(join.left()));
            return;
        }
        for (Operator side :
                join.inputs().subList(0, join.kind() == Join.Kind.INNER ? 2 : join.kind() == Join.Kind.LEFT ? 1 : 0)) {
            Expiry expiry = expiry(join, side);
            addHeld(side, expiry.ownProgress(), expiry.other(), columns);
        }
    }

    private void addHeld(Operator input, Column until, Map<Column, Progress> columns) {
        of(until, input).ifPresent(time -> addHeld(input, time, time, columns));
    }

    /** For rows that are held while their {@code own} value is at least what is yet to come of the {@code other}. */
    private void addHeld(Operator input, Progress own, Progress other, Map<Column, Progress> columns) {
        columns(input).forEach((column, time) -> {
            if (time.origin().equals(own.origin())) {
                columns.put(
                        column,
                        time.equals(own) && own.equals(other)
                                ? time
                                : time.withLeast(remembered(watermark -> Math.min(
                                        time.least(watermark, false),
                                        time.lowest()
                                                .applyAsLong(Progress.firstReaching(
                                                        own.highest(), other.least(watermark, false)))))));
            }
        });
    }

    /** Joins of joins ask again and again for the same watermark. */
    private static LongUnaryOperator remembered(LongUnaryOperator function) {
        long[] last = {Long.MIN_VALUE, Long.MIN_VALUE};
        return watermark -> {
            if (watermark != last[0]) {
                last[1] = function.applyAsLong(watermark);
                last[0] = watermark;
            }
            return last[1];
        };
    }
}
