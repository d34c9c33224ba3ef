package org.agoradb.sitemanager;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
import org.agoradb.sitemanager.image.Images;
import org.agoradb.sitemanager.image.Lookups;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projects a few rows that were found by key. Preparing a query in DuckDB would cost many times as much as
 * this whole task, and most statements of a transaction are such.
 */
final class KeyRead {
    /** These compute only the operands that they need, as an earlier one may be there to keep a later from failing. */
    private static final Set<ScalarFunction> LAZY =
            EnumSet.of(ScalarFunction.AND, ScalarFunction.OR, ScalarFunction.CASE, ScalarFunction.COALESCE);

    private KeyRead() {}

    /** The plan's rows; empty if it takes more than that. {@code check} may end a wait by throwing. */
    static Optional<List<List<@Nullable Object>>> of(Operator plan, Images images, Snapshot snapshot, Runnable check) {
        return of(plan, new Lookups(images, snapshot, check)::rows);
    }

    private static Optional<List<List<@Nullable Object>>> of(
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
                ? (Evaluator.knows(call.function()) || LAZY.contains(call.function()))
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
            Function<Expression, @Nullable Object> operand = part -> value(part, columns, row);
            return switch (call.function()) {
                case AND, OR -> connected(call.operands(), call.is(ScalarFunction.OR), operand);
                case CASE -> chosen(call.operands(), operand);
                case COALESCE -> first(call.operands(), operand);
                default -> Evaluator.apply(call.function(), call.type(), values(call.operands(), columns, row));
            };
        }
        return ((Literal) expression).value();
    }

    private static @Nullable Boolean connected(
            List<Expression> conditions, boolean decisive, Function<Expression, @Nullable Object> value) {
        boolean unknown = false;
        for (Expression condition : conditions) {
            Object truth = value.apply(condition);
            if (Objects.equals(truth, decisive)) {
                return decisive;
            }
            unknown |= truth == null;
        }
        return unknown ? null : Boolean.valueOf(!decisive);
    }

    private static @Nullable Object chosen(List<Expression> branches, Function<Expression, @Nullable Object> value) {
        int next = 0;
        while (next < branches.size() - 1 && !Objects.equals(value.apply(branches.get(next)), true)) {
            next += 2;
        }
        return value.apply(branches.get(Math.min(next + 1, branches.size() - 1)));
    }

    private static @Nullable Object first(List<Expression> candidates, Function<Expression, @Nullable Object> value) {
        for (Expression candidate : candidates) {
            Object found = value.apply(candidate);
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
