package org.agoradb.core.estimate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.ScalarFunction;

/** The share of rows that a condition keeps. */
public final class Selectivity {
    private static final double UNKNOWN = 1.0 / 3;
    private static final double PATTERN = 0.05;

    private Selectivity() {}

    /** Two columns that a join equates. */
    public record Pair(Spread left, Spread right) {}

    /**
     * The share of all pairs of rows that these equalities keep. Several between the same two relations are taken for
     * a composite key, which has no more values than the smaller relation has rows.
     */
    public static double ofEqualities(List<Pair> pairs) {
        Map<List<Spread.Origin>, Double> values = new HashMap<>();
        for (Pair pair : pairs) {
            double smaller =
                    Math.min(pair.left.origin().rows(), pair.right.origin().rows());
            values.merge(
                    List.of(pair.left.origin(), pair.right.origin()),
                    Math.max(pair.left.distinct(), pair.right.distinct()),
                    (a, b) -> Math.max(Math.max(a, b), Math.min(a * b, smaller)));
        }
        return 1 / values.values().stream().reduce(1.0, (a, b) -> a * b);
    }

    public static double of(Expression condition, Estimate input) {
        return of(condition, input, new HashMap<>());
    }

    /** {@code narrowed} collects the ranges that earlier conditions left, so that two bounds count as one range. */
    private static double of(Expression condition, Estimate input, Map<Expression, Spread> narrowed) {
        if (condition instanceof Literal literal) {
            return literal.equals(Literal.TRUE) ? 1 : 0;
        }
        if (!(condition instanceof Call call)) {
            return 0.5;
        }
        double share = 1;
        switch (call.function()) {
            case AND -> {
                for (Expression operand : call.operands()) {
                    share *= of(operand, input, narrowed);
                }
            }
            case OR ->
                share = Math.min(
                        1,
                        call.operands().stream()
                                .mapToDouble(operand -> of(operand, input))
                                .sum());
            case NOT -> share = 1 - of(call.operand(0), input);
            case IS_NULL -> share = input.spread(call.operand(0)).nullShare();
            case EQUAL, NOT_DISTINCT -> share = equality(call, input);
            case NOT_EQUAL -> share = Math.max(0.5, 1 - equality(call, input));
            case IN ->
                share = Math.min(
                        1,
                        (call.operands().size() - 1)
                                / input.spread(call.operand(0)).distinct());
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> share = range(call, input, narrowed);
            case LIKE, ILIKE, STARTS_WITH, REGEXP_LIKE, TEXT_MATCH -> share = PATTERN;
            default -> share = UNKNOWN;
        }
        return share;
    }

    private static double equality(Call call, Estimate input) {
        return 1
                / Math.max(
                        input.spread(call.operand(0)).distinct(),
                        input.spread(call.operand(1)).distinct());
    }

    private static double range(Call call, Estimate input, Map<Expression, Spread> narrowed) {
        Spread spread = narrowed.getOrDefault(call.operand(0), input.spread(call.operand(0)));
        double bound = call.operand(1) instanceof Literal literal && literal.value() != null
                ? Spread.position(literal.value())
                : Double.NaN;
        double width = spread.greatest() - spread.least();
        if (!Double.isFinite(bound) || !Double.isFinite(width) || width <= 0) {
            return UNKNOWN;
        }
        boolean upper = call.is(ScalarFunction.LESS) || call.is(ScalarFunction.LESS_OR_EQUAL);
        double least = upper ? spread.least() : Math.max(spread.least(), bound);
        double greatest = upper ? Math.min(spread.greatest(), bound) : spread.greatest();
        double share = Math.min(1, Math.max(0, greatest - least) / width + 1 / spread.distinct());
        narrowed.put(
                call.operand(0),
                new Spread(Math.max(1, spread.distinct() * share), 0, 0, least, greatest, spread.origin()));
        return share;
    }
}
