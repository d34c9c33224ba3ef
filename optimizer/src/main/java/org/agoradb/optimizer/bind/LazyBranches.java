package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/**
 * An executor runs a subquery for every row, even in a branch of {@code CASE} or {@code coalesce} that the row does not take, and would
 * fail there on finding several rows. So such a subquery is made to give rows only where its branch is taken.
 */
final class LazyBranches {
    private LazyBranches() {}

    static Expression of(Call choice) {
        List<Expression> operands = new ArrayList<>(choice.operands());
        for (int i = 1; i < operands.size(); i++) {
            int position = i;
            operands.set(
                    i,
                    Rewriting.subqueries(
                            operands.get(i),
                            subquery -> mayGiveSeveral(subquery)
                                    ? guarded(subquery, reaching(choice, position))
                                    : subquery));
        }
        return new Call(choice.function(), choice.type(), operands);
    }

    /** The condition under which the operand at a position is computed. */
    private static Expression reaching(Call choice, int position) {
        if (choice.is(ScalarFunction.COALESCE)) {
            return Conditions.and(Lists.map(
                    choice.operands().subList(0, position), value -> Conditions.test(ScalarFunction.IS_NULL, value)));
        }
        List<Expression> conditions = new ArrayList<>();
        for (int when = 0; when < position; when += 2) {
            Expression holds = Conditions.test(ScalarFunction.NOT_DISTINCT, choice.operand(when), Literal.TRUE);
            conditions.add(when == position - 1 ? holds : Conditions.not(holds));
        }
        return Conditions.and(conditions);
    }

    private static Expression guarded(Subquery subquery, Expression guard) {
        return guard.isPure()
                ? Subquery.scalar(
                        new Filter(subquery.plan(), guard), subquery.results().get(0))
                : subquery;
    }

    private static boolean mayGiveSeveral(Subquery subquery) {
        Operator top = subquery.plan();
        while (top instanceof Project || top instanceof Filter) {
            top = top.inputs().get(0);
        }
        boolean single = (top instanceof Aggregate aggregate && aggregate.keys().isEmpty())
                || (top instanceof Sort sort && sort.limit().orElse(2) < 2);
        return subquery.kind() == Subquery.Kind.SCALAR && !single;
    }
}
