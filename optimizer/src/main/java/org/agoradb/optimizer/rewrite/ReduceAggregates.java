package org.agoradb.optimizer.rewrite;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.ScalarFunction;

/**
 * Where an aggregate's groups are joined with a table that keeps few of them, computes only those: the aggregate's
 * input is first semi-joined with a copy of that table. Decorrelated subqueries are mostly of this shape.
 */
public final class ReduceAggregates {
    /** The table is read twice, which pays only if it keeps less than this share of the groups. */
    private static final double SELECTIVE = 0.2;

    private final Estimator estimator;
    private final Ids ids;

    private ReduceAggregates(Estimator estimator, Ids ids) {
        this.estimator = estimator;
        this.ids = ids;
    }

    /** Expects the conditions of inner joins where {@link PushFilters} leaves them. */
    public static Operator apply(Operator plan, Estimator estimator, Ids ids) {
        return Rewriting.bottomUp(plan, new ReduceAggregates(estimator, ids)::rewrite);
    }

    private Operator rewrite(Operator operator) {
        if (!(operator instanceof Filter filter) || !InnerJoins.isPlain(filter.input())) {
            return operator;
        }
        InnerJoins joins = InnerJoins.of(filter);
        List<Set<Column>> classes = Implications.equalColumns(joins.conditions());
        return Conditions.filter(
                joins.tables().stream()
                        .map(table -> reduced(table, joins.tables(), classes))
                        .reduce((left, right) -> new Join(Join.Kind.INNER, left, right, Literal.TRUE))
                        .orElseThrow(),
                joins.conditions());
    }

    private Operator reduced(Operator operator, List<Operator> tables, List<Set<Column>> classes) {
        if (operator instanceof Filter) {
            return operator.map(Mapping.ofInputs(input -> reduced(input, tables, classes)));
        }
        if (!(operator instanceof Aggregate aggregate)
                || !aggregate.groupingSets().isEmpty()) {
            return operator;
        }
        for (Column key : aggregate.keys()) {
            double groups = estimator.of(aggregate.input()).spread(key).distinct();
            for (Operator table : tables) {
                Optional<Column> match = classes.stream()
                        .filter(equal -> equal.contains(key))
                        .flatMap(Set::stream)
                        .filter(column -> table.columns().contains(column)
                                && estimator.of(table).combinations(List.of(column)) < SELECTIVE * groups)
                        .findFirst();
                if (match.isPresent() && isCheapToRepeat(table)) {
                    Copier copier = new Copier(ids);
                    Join wanted = new Join(
                            Join.Kind.SEMI,
                            aggregate.input(),
                            copier.input(table),
                            Conditions.test(ScalarFunction.EQUAL, key, copier.column(match.get())));
                    return new Aggregate(wanted, aggregate.keys(), aggregate.measures());
                }
            }
        }
        return aggregate;
    }

    private static boolean isCheapToRepeat(Operator table) {
        return Reads.outside(table).isEmpty()
                && table.all(Operator.class).stream()
                        .allMatch(operator -> (operator instanceof Scan
                                        || operator instanceof Filter
                                        || operator instanceof Project
                                        || operator instanceof Join)
                                && operator.expressions().stream().allMatch(Expression::isPure));
    }
}
