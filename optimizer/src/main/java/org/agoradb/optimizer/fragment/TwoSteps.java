package org.agoradb.optimizer.fragment;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Ids;

/**
 * An aggregate's measures, as shares that are computed apart and totals that add them up.
 *
 * @param values give the aggregate's columns from its keys and the totals
 */
record TwoSteps(Aggregate whole, List<Measure> shares, List<Measure> totals, List<Expression> values) {
    /** {@code merger} gives the function that makes a measure's value of its shares. */
    static TwoSteps of(Aggregate aggregate, Function<Measure, SetFunction> merger, Ids ids) {
        TwoSteps steps =
                new TwoSteps(aggregate, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(aggregate.keys()));
        for (Measure measure : aggregate.measures()) {
            boolean counts = measure.function() == SetFunction.COUNT;
            Column total = counts ? ids.like(measure.column()) : measure.column();
            if (measure.function() == SetFunction.GROUPING) {
                steps.totals.add(measure);
            } else if (measure.function() == SetFunction.INVOKE) {
                Column share = ids.column(total.name(), SqlType.TEXT);
                steps.shares.add(new Measure(
                        share, SetFunction.INVOKE_SHARE, measure.arguments(), false, measure.filter(), List.of()));
                steps.totals.add(new Measure(
                        total, merger.apply(measure), measure.arguments().get(0), share));
            } else {
                Column share = ids.like(measure.column());
                steps.shares.add(measure.withColumn(share));
                steps.totals.add(new Measure(total, merger.apply(measure), share));
            }
            // The grand total of a rollup, or a row that an outer join keeps, may have no counts to add up.
            steps.values.add(
                    counts
                            ? new Call(ScalarFunction.COALESCE, total.type(), total, new Literal(total.type(), 0L))
                            : total);
        }
        return steps;
    }

    Aggregate totalling(Operator rowsWithShares) {
        return new Aggregate(rowsWithShares, whole.keys(), whole.groupingSets(), totals);
    }

    Piece finished(Piece totalled) {
        return values.equals(whole.columns())
                ? totalled
                : totalled.through(new Project(totalled.whole(), whole.columns(), values));
    }
}
