package org.agoradb.optimizer.fragment;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.estimate.Estimate;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/** Aggregates a side of a join in each of its parts before it is shipped, where all the measures come from that side. */
final class EarlyAggregation {
    private static final Set<SetFunction> ADDITIVE =
            Set.of(SetFunction.COUNT, SetFunction.SUM, SetFunction.MIN, SetFunction.MAX);

    private final Aggregate aggregate;
    private final Project between;
    private final Join join;
    private final Map<Column, Expression> values;

    private EarlyAggregation(Aggregate aggregate, Project between, Join join) {
        this.aggregate = aggregate;
        this.between = between;
        this.join = join;
        this.values = Rewriting.pairs(between.columns(), between.values());
    }

    /** Present for plain measures over a join, with at most a projection between. */
    static Optional<EarlyAggregation> of(Aggregate aggregate) {
        Operator input = aggregate.input();
        Project between = input instanceof Project project ? project : Project.keeping(input, input.columns());
        boolean plain = aggregate.measures().stream()
                .allMatch(measure -> ADDITIVE.contains(measure.function())
                        && !measure.distinct()
                        && measure.filter().equals(Literal.TRUE)
                        && measure.order().isEmpty()
                        && measure.arguments().stream().allMatch(Expression::isPure));
        return plain
                        && between.values().stream().allMatch(Expression::isPure)
                        && between.input() instanceof Join join
                        && join.kind() != Join.Kind.FULL
                        && join.condition().isPure()
                        && !join.isLateral()
                ? Optional.of(new EarlyAggregation(aggregate, between, join))
                : Optional.empty();
    }

    Join join() {
        return join;
    }

    /** {@code sides} has the join's two inputs, placed. */
    Piece place(JoinPlacement sides, Exchanges exchanges, Ids ids) {
        AggregatePlacement aggregates = new AggregatePlacement(exchanges, ids);
        for (boolean left : List.of(false, true)) {
            Piece side = left ? sides.left() : sides.right();
            List<Column> keys = keysOf(side.whole().columns());
            if (hasAllMeasures(left) && shrinks(side, keys, exchanges) && sides.ships(left)) {
                TwoSteps steps = TwoSteps.of(aggregate, EarlyAggregation::merger, ids);
                Piece shares =
                        side.through(new Aggregate(side.whole(), keys, Lists.map(steps.shares(), this::beneath)));
                Piece joined = new JoinPlacement(
                                exchanges,
                                ids,
                                joining(left, shares),
                                left ? shares : sides.left(),
                                left ? sides.right() : shares)
                        .place();
                List<Column> shared = Lists.map(steps.shares(), Measure::column);
                Piece rows = joined.through(new Project(
                        joined.whole(),
                        Lists.join(aggregate.keys(), shared),
                        Lists.join(Lists.map(aggregate.keys(), this::beneath), shared)));
                return steps.finished(aggregates.place(steps.totalling(rows.whole()), rows));
            }
        }
        Piece joined = sides.place();
        return aggregates.place(aggregate, aggregate.input() instanceof Project ? joined.through(between) : joined);
    }

    /** They are then computed for rows that the join will drop, and not for those that it makes up. */
    private boolean hasAllMeasures(boolean left) {
        List<Column> own = (left ? join.left() : join.right()).columns();
        boolean padded = !left && join.kind() == Join.Kind.LEFT;
        return (left || join.kind().keepsRightColumns())
                && aggregate.measures().stream().map(this::beneath).allMatch(measure -> {
                    List<Expression> arguments = measure.arguments();
                    return own.containsAll(Reads.of(arguments))
                            && arguments.stream().noneMatch(argument -> argument.contains(EarlyAggregation::mayFail))
                            && (!padded || (!arguments.isEmpty() && arguments.get(0) instanceof Column));
                });
    }

    /** A decimal's type has room for its sum or product, unless that would take more digits than there are. */
    private static boolean mayFail(Expression expression) {
        if (!(expression instanceof Call call)) {
            return false;
        }
        SqlType type = call.type();
        return switch (call.function()) {
            case CASE, COALESCE, AND, OR, NOT, IS_NULL, IN -> false;
            case ADD, SUBTRACT, MULTIPLY -> !type.is(SqlType.Kind.DECIMAL) || type.precision() == SqlType.MAX_DIGITS;
            case CAST -> {
                SqlType from = call.operand(0).type();
                yield !(from.isExact()
                        && type.isDecimal()
                        && type.scale() >= from.scale()
                        && type.precision() - type.scale() >= from.precision() - from.scale());
            }
            default -> !call.function().isComparison();
        };
    }

    /** The columns of a side that the join and the groups need. */
    private List<Column> keysOf(List<Column> side) {
        Set<Column> needed =
                Reads.of(Lists.join(Lists.map(aggregate.keys(), this::beneath), List.of(join.condition())));
        return side.stream().filter(needed::contains).toList();
    }

    private static boolean shrinks(Piece side, List<Column> keys, Exchanges exchanges) {
        Estimate estimate = exchanges.estimate(side);
        int repeats = side.keepsTogether(keys) ? 1 : side.parts().size();
        return !keys.isEmpty()
                && exchanges.bytes(side) > exchanges.strideBytes()
                && estimate.combinations(keys) * repeats < estimate.rows() / 2;
    }

    private Join joining(boolean left, Piece shares) {
        return new Join(
                join.kind(),
                left ? shares.whole() : join.left(),
                left ? join.right() : shares.whole(),
                join.condition());
    }

    private Measure beneath(Measure measure) {
        return new Measure(
                measure.column(),
                measure.function(),
                Lists.map(measure.arguments(), this::beneath).toArray(Expression[]::new));
    }

    private Expression beneath(Expression expression) {
        return Rewriting.substitute(expression, values);
    }

    private static SetFunction merger(Measure measure) {
        return measure.function() == SetFunction.COUNT ? SetFunction.SUM : measure.function();
    }
}
