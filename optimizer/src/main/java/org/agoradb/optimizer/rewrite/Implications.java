package org.agoradb.optimizer.rewrite;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.ScalarFunction;

/** What else must be true of a row that meets some conditions. */
public final class Implications {
    private Implications() {}

    /** The sets of columns that these conditions make equal. */
    public static List<Set<Column>> equalColumns(Collection<Expression> conditions) {
        Map<Column, Set<Column>> classes = new LinkedHashMap<>();
        for (Expression condition : conditions) {
            if (equatesColumns(condition)) {
                Set<Column> merged = new LinkedHashSet<>();
                Reads.of(condition).forEach(column -> merged.addAll(classes.getOrDefault(column, Set.of(column))));
                merged.forEach(column -> classes.put(column, merged));
            }
        }
        return classes.values().stream().distinct().toList();
    }

    public static boolean equatesColumns(Expression condition) {
        return condition.is(ScalarFunction.EQUAL)
                && condition.operands().stream()
                                .distinct()
                                .filter(Column.class::isInstance)
                                .count()
                        == 2;
    }

    /** Each comparison of a column with constants, said of the columns that equal it. */
    static List<Expression> acrossEqualities(Collection<Expression> equalities, Collection<Expression> comparisons) {
        List<Expression> implied = new ArrayList<>();
        for (Set<Column> equal : equalColumns(equalities)) {
            for (Expression comparison : comparisons) {
                Comparisons.eventualSubject(comparison)
                        .filter(equal::contains)
                        .ifPresent(subject -> equal.stream()
                                .filter(other -> !other.equals(subject))
                                .forEach(other ->
                                        implied.add(Rewriting.substitute(comparison, Map.of(subject, other)))));
            }
        }
        return implied;
    }

    /** For each {@code OR} whose every branch says something of these columns alone, the {@code OR} of just that. */
    static List<Expression> outOfDisjunctions(Collection<Expression> conditions, Set<Column> columns) {
        return conditions.stream()
                .filter(condition -> condition.is(ScalarFunction.OR) && condition.isPure())
                .map(or -> Lists.map(
                        or.operands(),
                        branch -> Conditions.and(Conditions.conjuncts(branch).stream()
                                .filter(part -> Comparisons.eventualSubject(part)
                                        .filter(columns::contains)
                                        .isPresent())
                                .toList())))
                .filter(branches -> !branches.contains(Literal.TRUE))
                .map(Conditions::or)
                .toList();
    }

    /** Whether the condition cannot be true when all these columns are NULL. */
    static boolean failsOnNulls(Expression condition, Set<Column> columns) {
        List<Expression> operands = condition.operands();
        if (condition.is(ScalarFunction.AND)) {
            return operands.stream().anyMatch(operand -> failsOnNulls(operand, columns));
        } else if (condition.is(ScalarFunction.OR)) {
            return operands.stream().allMatch(operand -> failsOnNulls(operand, columns));
        } else if (condition.is(ScalarFunction.NOT) && operands.get(0).is(ScalarFunction.IS_NULL)) {
            return isNull(operands.get(0).operands().get(0), columns);
        }
        return isNull(condition, columns);
    }

    private static boolean isNull(Expression value, Set<Column> columns) {
        if (value instanceof Call call) {
            return call.is(ScalarFunction.IN)
                    ? isNull(call.operand(0), columns)
                    : call.function().isStrict()
                            && call.operands().stream().anyMatch(operand -> isNull(operand, columns));
        }
        return value instanceof Column column && columns.contains(column);
    }
}
