package org.agoradb.core.plan;

import java.util.List;
import org.agoradb.core.plan.Expression.Literal;

/**
 * A column computed from many rows, by an aggregate or a window function.
 *
 * @param filter {@code TRUE} when every row counts
 * @param order the order in which it takes its rows, where that matters
 */
public record Measure(
        Column column,
        SetFunction function,
        List<Expression> arguments,
        boolean distinct,
        Expression filter,
        List<SortKey> order) {
    public Measure(Column column, SetFunction function, Expression... arguments) {
        this(column, function, List.of(arguments), false, Literal.TRUE, List.of());
    }

    public Measure withColumn(Column other) {
        return new Measure(other, function, arguments, distinct, filter, order);
    }

    static List<Measure> map(List<Measure> measures, Mapping mapping) {
        return measures.stream()
                .map(measure -> new Measure(
                        mapping.column(measure.column),
                        measure.function,
                        mapping.expressions(measure.arguments),
                        measure.distinct,
                        mapping.expression(measure.filter),
                        SortKey.map(measure.order, mapping)))
                .toList();
    }
}
