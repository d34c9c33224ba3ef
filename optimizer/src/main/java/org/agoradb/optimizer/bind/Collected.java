package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Frame;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.optimizer.syntax.Over;

/** The calls that one level of a query makes over many rows. Each stands in its expression as the column that it gives. */
final class Collected {
    final Map<SetCall, Column> aggregates = new LinkedHashMap<>();
    final Map<Partitioning, Map<SetCall, Column>> windows = new LinkedHashMap<>();
    final List<Series> series = new ArrayList<>();
    final Map<String, Over> namedWindows = new HashMap<>();

    /** The clause being bound, as an error would name it. */
    String clause = "this clause";

    boolean takesAggregates;
    boolean takesWindows;

    /** Within a row pattern. */
    boolean navigates;

    /** A measure whose inputs are not yet columns. */
    record SetCall(
            SetFunction function,
            List<Expression> arguments,
            boolean distinct,
            Expression filter,
            List<Ordering> order) {
        Measure measure(Column result, Function<Expression, Column> column) {
            List<Expression> inputs = new ArrayList<>();
            for (Expression argument : arguments) {
                inputs.add(
                        argument instanceof Literal && function != SetFunction.GROUPING
                                ? argument
                                : column.apply(argument));
            }
            return new Measure(
                    result,
                    function,
                    inputs,
                    distinct,
                    filter instanceof Literal ? filter : column.apply(filter),
                    Ordering.keys(order, column));
        }
    }

    record Partitioning(List<Expression> partition, List<Ordering> order, Frame frame) {}

    record Ordering(Expression value, boolean descending, boolean nullsFirst) {
        static List<SortKey> keys(List<Ordering> order, Function<Expression, Column> column) {
            return order.stream()
                    .map(key -> new SortKey(column.apply(key.value), key.descending, key.nullsFirst))
                    .toList();
        }
    }

    void enter(String name, boolean withAggregates, boolean withWindows) {
        clause = name;
        takesAggregates = withAggregates;
        takesWindows = withWindows;
    }
}
