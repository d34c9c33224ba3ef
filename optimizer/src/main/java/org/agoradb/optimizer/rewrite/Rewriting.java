package org.agoradb.optimizer.rewrite;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Reference;

/** Walks over plans and expressions. */
public final class Rewriting {
    private Rewriting() {}

    /** Applies a rule to every operator, those of subqueries too, inputs first. */
    public static Operator bottomUp(Operator plan, UnaryOperator<Operator> rule) {
        return new Mapping() {
            @Override
            public Operator input(Operator input) {
                return rule.apply(input.map(this));
            }

            @Override
            public Expression expression(Expression expression) {
                return expression.map(this);
            }
        }.input(plan);
    }

    /** Applies a pass to the plan of each subquery, innermost first, and then to the plan itself. */
    public static Operator everyLevel(Operator plan, UnaryOperator<Operator> pass) {
        return pass.apply(bottomUp(
                plan, operator -> subqueries(operator, subquery -> subquery.map(Mapping.ofInputs(pass)))));
    }

    /** Replaces the subqueries in an operator's own expressions. */
    public static Operator subqueries(Operator operator, Function<Subquery, Expression> change) {
        return operator.map(Mapping.ofExpressions(expression -> subqueries(expression, change)));
    }

    public static Expression subqueries(Expression expression, Function<Subquery, Expression> change) {
        Expression mapped = expression.map(Mapping.ofExpressions(operand -> subqueries(operand, change)));
        return mapped instanceof Subquery subquery ? change.apply(subquery) : mapped;
    }

    /** Replaces columns wherever the expression reads them, inside its subqueries too. */
    public static Expression substitute(Expression expression, Map<Column, ? extends Expression> values) {
        return new Mapping() {
            @Override
            public Operator input(Operator input) {
                return input.map(this);
            }

            @Override
            public Expression expression(Expression part) {
                Expression value = part instanceof Column column ? values.get(column) : null;
                return value != null ? value : part.map(this);
            }
        }.expression(expression);
    }

    public static Map<Column, Expression> pairs(List<Column> columns, List<? extends Expression> values) {
        Map<Column, Expression> pairs = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            pairs.put(columns.get(i), values.get(i));
        }
        return pairs;
    }

    public static int size(Expression expression) {
        int size = 1;
        for (Expression operand : expression.operands()) {
            size += size(operand);
        }
        return size;
    }

    public static long references(Operator plan, int name) {
        return plan.all(Reference.class).stream()
                .filter(reference -> reference.name() == name)
                .count();
    }

    /** Whether running it twice may give different values. */
    public static boolean isVolatile(Operator plan) {
        return plan.all(Operator.class).stream()
                .flatMap(operator -> operator.expressions().stream())
                .anyMatch(expression -> expression.contains(
                        part -> part instanceof Call call && call.function().isVolatile()));
    }

    public static boolean isVolatile(Expression expression) {
        return !expression.isPure() && isVolatile(new Filter(Constants.UNIT, expression));
    }

    public static Operator nothing(List<Column> columns) {
        return new Constants(columns, List.of());
    }
}
