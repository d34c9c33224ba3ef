package org.agoradb.core.estimate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.ScalarFunction;

/** How many rows an operator is expected to give, and what is known of its columns. */
public record Estimate(double rows, Map<Column, Spread> spreads) {
    private static final double MOST_ROWS = 1e100;

    public Estimate {
        rows = Math.max(1, Math.min(rows, MOST_ROWS));
    }

    /** What is known of an expression: of a function, only that it has no more values than its operands together. */
    public Spread spread(Expression expression) {
        Spread.Origin unknown = new Spread.Origin(expression.hashCode(), rows);
        if (expression instanceof Column column) {
            return spreads.getOrDefault(column, Spread.of(rows, unknown));
        } else if (expression.is(ScalarFunction.CAST)) {
            return spread(expression.operands().get(0));
        } else if (expression.is(ScalarFunction.EXTRACT)) {
            return Spread.of(Math.min(12, rows), unknown);
        }
        return Spread.of(combinations(expression.operands()), unknown);
    }

    /** How many groups these keys make. */
    public double combinations(List<? extends Expression> keys) {
        Map<Spread.Origin, Double> byOrigin = new HashMap<>();
        for (Expression key : keys) {
            Spread spread = spread(key);
            byOrigin.merge(
                    spread.origin(),
                    spread.distinct(),
                    (a, b) -> Math.min(a * b, spread.origin().rows()));
        }
        return Math.min(rows, byOrigin.values().stream().reduce(1.0, (a, b) -> a * b));
    }

    Estimate withRows(double count) {
        return new Estimate(count, spreads);
    }

    /** Every pair of its rows and the other's. */
    public Estimate times(Estimate other) {
        Map<Column, Spread> both = new HashMap<>(spreads);
        both.putAll(other.spreads);
        return new Estimate(rows * other.rows, both);
    }
}
