package org.agoradb.optimizer.rewrite;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.List;
import java.util.Objects;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Values;

/** Finds conditions that no row can meet, such as a query's with the one that says what a source of a union holds. */
final class Contradictions {
    private Contradictions() {}

    static boolean in(Expression condition) {
        if (condition instanceof Literal literal) {
            return !Boolean.TRUE.equals(literal.value());
        } else if (condition.is(ScalarFunction.OR)) {
            return condition.operands().stream().allMatch(Contradictions::in);
        }
        List<Expression> parts = Conditions.conjuncts(condition);
        ListMultimap<Column, Call> tests = ArrayListMultimap.create();
        parts.forEach(part -> Comparisons.subject(part).ifPresent(column -> tests.put(column, (Call) part)));
        return Multimaps.asMap(tests).values().stream().anyMatch(Contradictions::among)
                || (parts.size() > 1 && parts.stream().anyMatch(Contradictions::in));
    }

    /** All compare one column with constants. */
    private static boolean among(List<Call> tests) {
        RangeSet<Point> possible = TreeRangeSet.create(List.of(Range.all()));
        tests.forEach(test -> possible.removeAll(admitted(test).complement()));
        return possible.isEmpty();
    }

    private static RangeSet<Point> admitted(Call test) {
        RangeSet<Point> admitted = TreeRangeSet.create();
        test.operands().stream()
                .skip(1)
                .map(operand -> ((Literal) operand).value())
                .filter(Objects::nonNull)
                .map(Point::new)
                .forEach(point -> {
                    switch (test.function()) {
                        case LESS -> admitted.add(Range.lessThan(point));
                        case LESS_OR_EQUAL -> admitted.add(Range.atMost(point));
                        case GREATER -> admitted.add(Range.greaterThan(point));
                        case GREATER_OR_EQUAL -> admitted.add(Range.atLeast(point));
                        case NOT_EQUAL -> admitted.addAll(List.of(Range.lessThan(point), Range.greaterThan(point)));
                        default -> admitted.add(Range.singleton(point));
                    }
                });
        return admitted;
    }

    private record Point(Object value) implements Comparable<Point> {
        @Override
        public int compareTo(Point other) {
            return Values.compare(value, other.value);
        }
    }
}
