package org.agoradb.sitemanager;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.agoradb.core.function.Evaluator;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projects a few rows that were found by key. Preparing a query in DuckDB would cost many times as much as
 * this whole task, and most statements of a transaction are such.
 */
final class KeyRead {
    private KeyRead() {}

    /** The plan's rows; empty if it takes more than that. */
    static Optional<List<List<@Nullable Object>>> of(
            Operator plan, Function<Scan, Optional<List<List<@Nullable Object>>>> byKey) {
        if (plan instanceof Scan scan) {
            return byKey.apply(scan);
        } else if (plan instanceof Filter filter && isSimple(filter.condition())) {
            List<Column> columns = filter.columns();
            List<Expression> conditions = List.of(filter.condition());
            return of(filter.input(), byKey)
                    .map(rows -> rows.stream()
                            .filter(row -> Objects.equals(
                                    values(conditions, columns, row).get(0), true))
                            .toList());
        } else if (plan instanceof Project project && project.values().stream().allMatch(KeyRead::isSimple)) {
            List<Column> columns = project.input().columns();
            return of(project.input(), byKey)
                    .map(rows -> rows.stream()
                            .map(row -> values(project.values(), columns, row))
                            .toList());
        }
        return Optional.empty();
    }

    /** A number of no fixed scale takes one from the engine, so it is left to the engine. */
    private static boolean isSimple(Expression expression) {
        if (expression.type().is(SqlType.Kind.NUMERIC)) {
            return false;
        }
        return expression instanceof Call call
                ? (Evaluator.knows(call.function()) || call.is(ScalarFunction.AND))
                        && call.operands().stream().allMatch(KeyRead::isSimple)
                : expression instanceof Column || expression instanceof Literal;
    }

    private static List<@Nullable Object> values(
            List<Expression> expressions, List<Column> columns, List<@Nullable Object> row) {
        List<@Nullable Object> values = new ArrayList<>();
        expressions.forEach(expression -> values.add(value(expression, columns, row)));
        return values;
    }

    private static @Nullable Object value(Expression expression, List<Column> columns, List<@Nullable Object> row) {
        if (expression instanceof Column column) {
            return row.get(Iterables.indexOf(columns, candidate -> candidate.id() == column.id()));
        } else if (expression instanceof Call call) {
            return call.is(ScalarFunction.AND)
                    ? all(call.operands(), columns, row)
                    : Evaluator.apply(call.function(), call.type(), values(call.operands(), columns, row));
        }
        return ((Literal) expression).value();
    }

    /** It stops at the first that is false, which may be there to keep a later one from failing. */
    private static @Nullable Boolean all(
            List<Expression> conditions, List<Column> columns, List<@Nullable Object> row) {
        boolean unknown = false;
        for (Expression condition : conditions) {
            Object truth = value(condition, columns, row);
            if (Objects.equals(truth, false)) {
                return false;
            }
            unknown |= truth == null;
        }
        return unknown ? null : Boolean.TRUE;
    }
}
