package org.agoradb.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.agoradb.core.plan.Operator.Join;

/** A join's condition as equalities between its two sides, position by position, and the rest. */
public record JoinKeys(List<Expression> left, List<Expression> right, List<Expression> rest) {
    public static JoinKeys of(Join join) {
        return of(
                Conditions.conjuncts(join.condition()),
                Set.copyOf(join.left().columns()),
                Set.copyOf(join.right().columns()));
    }

    public static JoinKeys of(List<Expression> conditions, Set<Column> left, Set<Column> right) {
        JoinKeys keys = new JoinKeys(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Expression condition : conditions) {
            List<Expression> sides = condition.operands();
            if (condition.is(ScalarFunction.EQUAL) && isKeyOf(sides.get(0), left) && isKeyOf(sides.get(1), right)) {
                keys.left.add(sides.get(0));
                keys.right.add(sides.get(1));
            } else if (condition.is(ScalarFunction.EQUAL)
                    && isKeyOf(sides.get(1), left)
                    && isKeyOf(sides.get(0), right)) {
                keys.left.add(sides.get(1));
                keys.right.add(sides.get(0));
            } else {
                keys.rest.add(condition);
            }
        }
        return keys;
    }

    private static boolean isKeyOf(Expression expression, Set<Column> side) {
        Set<Column> read = Reads.of(expression);
        return !read.isEmpty() && side.containsAll(read) && expression.isPure();
    }
}
