package org.agoradb.optimizer.rewrite;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * Filters, projects and sorts rows that a plan spells out, as far as Java can evaluate the expressions. A system table's
 * rows would otherwise all be sent to a site and parsed there as SQL.
 */
public final class SiftConstants {
    private SiftConstants() {}

    public static Operator apply(Operator plan) {
        return Rewriting.bottomUp(plan, SiftConstants::sifted);
    }

    private static Operator sifted(Operator operator) {
        if (operator instanceof Filter filter && filter.input() instanceof Constants input) {
            return filtered(filter.condition(), input);
        } else if (operator instanceof Project project && project.input() instanceof Constants input) {
            return projected(project, input);
        } else if (operator instanceof Sort sort && sort.input() instanceof Constants input) {
            return sorted(sort, input);
        }
        return operator;
    }

    /** The filter stays if some row is left that only the executor can decide. */
    private static Operator filtered(Expression condition, Constants input) {
        List<List<@Nullable Object>> kept = new ArrayList<>();
        boolean decided = true;
        for (List<@Nullable Object> row : input.rows()) {
            Expression verdict = on(row, input, condition);
            if (Conditions.conjuncts(verdict).stream().noneMatch(SiftConstants::fails)) {
                kept.add(row);
                decided &= verdict.equals(Literal.TRUE);
            }
        }
        Constants rest = new Constants(input.columns(), kept);
        return decided ? rest : new Filter(rest, condition);
    }

    /** A text cannot match a pattern unless it begins with what comes before the pattern's first wildcard. */
    private static boolean fails(Expression condition) {
        if (condition.is(ScalarFunction.LIKE)
                && condition.operands().get(0) instanceof Literal subject
                && condition.operands().get(1) instanceof Literal pattern
                && condition.operands().get(2) instanceof Literal escape
                && subject.value() instanceof String text
                && pattern.value() instanceof String spelled
                && escape.value() instanceof String mark) {
            int special = CharMatcher.anyOf("%_" + mark).indexIn(spelled);
            return special < 0 ? !text.equals(spelled) : !text.startsWith(spelled.substring(0, special));
        }
        return condition instanceof Literal literal && !Boolean.TRUE.equals(literal.value());
    }

    private static Operator projected(Project project, Constants input) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : input.rows()) {
            List<@Nullable Object> values = new ArrayList<>();
            for (Expression value : project.values()) {
                if (!(on(row, input, value) instanceof Literal literal)) {
                    return project;
                }
                values.add(literal.value());
            }
            rows.add(values);
        }
        return new Constants(project.columns(), rows);
    }

    private static Constants sorted(Sort sort, Constants input) {
        Comparator<List<@Nullable Object>> order = Ordering.allEqual()::compare;
        for (SortKey key : sort.keys()) {
            int position = input.columns().indexOf(key.column());
            Comparator<Object> values = key.descending() ? (a, b) -> Values.compare(b, a) : Values::compare;
            order = order.thenComparing(
                    row -> row.get(position),
                    key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        }
        return new Constants(
                input.columns(),
                input.rows().stream()
                        .sorted(order)
                        .skip(sort.offset())
                        .limit(sort.limit().orElse(Long.MAX_VALUE))
                        .toList());
    }

    /** What is left of an expression once a row's values are put in. */
    private static Expression on(List<@Nullable Object> row, Constants input, Expression expression) {
        int position = input.columns().indexOf(expression);
        if (position >= 0) {
            return new Literal(expression.type(), row.get(position));
        }
        return expression instanceof Call
                ? Folding.TIMELESS.simplify(expression.map(Mapping.ofExpressions(part -> on(row, input, part))))
                : expression;
    }
}
