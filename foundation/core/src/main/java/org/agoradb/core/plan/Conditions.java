package org.agoradb.core.plan;

import java.util.Collection;
import java.util.List;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.type.SqlType;

/** Takes conditions apart and puts them together. */
public final class Conditions {
    private Conditions() {}

    /** The parts that must all hold; none for {@code TRUE}. */
    public static List<Expression> conjuncts(Expression condition) {
        return parts(condition, ScalarFunction.AND, Literal.TRUE);
    }

    public static List<Expression> disjuncts(Expression condition) {
        return parts(condition, ScalarFunction.OR, Literal.FALSE);
    }

    public static Expression and(Collection<? extends Expression> conditions) {
        return joined(conditions, ScalarFunction.AND, Literal.TRUE);
    }

    public static Expression or(Collection<? extends Expression> conditions) {
        return joined(conditions, ScalarFunction.OR, Literal.FALSE);
    }

    public static Expression not(Expression condition) {
        return test(ScalarFunction.NOT, condition);
    }

    public static Expression isNotNull(Expression value) {
        return not(test(ScalarFunction.IS_NULL, value));
    }

    /** A call that gives a truth value. */
    public static Expression test(ScalarFunction function, Expression... operands) {
        return new Call(function, SqlType.BOOLEAN, operands);
    }

    /** The input's rows that meet all the conditions. */
    public static Operator filter(Operator input, Collection<? extends Expression> conditions) {
        Expression condition = and(conditions);
        return condition.equals(Literal.TRUE) ? input : new Filter(input, condition);
    }

    private static List<Expression> parts(Expression condition, ScalarFunction connective, Literal neutral) {
        if (condition.is(connective)) {
            return condition.operands().stream()
                    .flatMap(operand -> parts(operand, connective, neutral).stream())
                    .toList();
        }
        return condition.equals(neutral) ? List.of() : List.of(condition);
    }

    private static Expression joined(
            Collection<? extends Expression> conditions, ScalarFunction connective, Literal neutral) {
        List<Expression> flat = conditions.stream()
                .flatMap(condition -> parts(condition, connective, neutral).stream())
                .toList();
        return switch (flat.size()) {
            case 0 -> neutral;
            case 1 -> flat.get(0);
            default -> new Call(connective, SqlType.BOOLEAN, flat);
        };
    }
}
