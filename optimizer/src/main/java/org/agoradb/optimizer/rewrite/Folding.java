package org.agoradb.optimizer.rewrite;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.function.Evaluator;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;
import org.jspecify.annotations.Nullable;

/**
 * Computes what is constant in an expression, and puts conditions in the form that other rewrites look for. A constant
 * that fails is left as it is, since no row may ever reach it.
 *
 * @param now empty for an expression that is kept for later statements
 */
public record Folding(Optional<Instant> now) {
    public static final Folding TIMELESS = new Folding(Optional.empty());

    /** The value of a simplified expression that must be constant. */
    public static Literal valueOf(Expression simplified, String what) {
        return constant(simplified)
                .orElseThrow(
                        () -> Problem.NOT_SUPPORTED.with("computing " + what + " from anything but simple constants"));
    }

    /** The value of a simplified expression, or the error that kept it from having one; empty if it takes more to tell. */
    public static Optional<Literal> constant(Expression simplified) {
        if (simplified instanceof Call call) {
            call.operands().stream()
                    .filter(operand -> !(operand instanceof Literal))
                    .findFirst()
                    .ifPresentOrElse(Folding::constant, () -> evaluate(call));
        }
        return simplified instanceof Literal literal ? Optional.of(literal) : Optional.empty();
    }

    public Operator simplify(Operator plan) {
        return Rewriting.bottomUp(plan, operator -> operator.map(Mapping.ofExpressions(this::simplify)));
    }

    public Expression simplify(Expression expression) {
        if (expression instanceof Literal || expression instanceof Column) {
            return expression;
        }
        Expression mapped = expression.map(Mapping.ofExpressions(this::simplify));
        if (!(mapped instanceof Call call)) {
            return mapped;
        } else if (call.function().isStrict() && call.operands().stream().anyMatch(Folding::isNull)) {
            return Literal.nullOf(call.type());
        } else if (Evaluator.knows(call.function()) && call.operands().stream().allMatch(Literal.class::isInstance)) {
            try {
                return evaluate(call);
            } catch (AgoraException failsIfReached) {
                return call;
            }
        }
        return switch (call.function()) {
            case NOW ->
                now.<Expression>map(time -> new Literal(call.type(), Casts.cast(time, call.type())))
                        .orElse(call);
            case AND -> connected(Conditions.conjuncts(call), Literal.FALSE, Conditions::and);
            case OR -> factored(connected(Conditions.disjuncts(call), Literal.TRUE, Conditions::or));
            case NOT -> negated(call.operand(0));
            case CASE -> chosen(call);
            case COALESCE -> coalesced(call);
            case IN ->
                Comparisons.normalised(
                        call.operands().size() == 2
                                ? new Call(ScalarFunction.EQUAL, call.type(), call.operands())
                                : call);
            default -> call.function().isComparison() ? Comparisons.normalised(call) : call;
        };
    }

    private static Expression evaluate(Call call) {
        if (!Evaluator.knows(call.function())) {
            return call;
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Expression operand : call.operands()) {
            Object value = ((Literal) operand).value();
            values.add(
                    value instanceof BigDecimal number && operand.type().is(SqlType.Kind.NUMERIC)
                            ? ValueText.trimmed(number)
                            : value);
        }
        return new Literal(call.type(), Evaluator.apply(call.function(), call.type(), values));
    }

    private static boolean isNull(Expression expression) {
        return expression instanceof Literal literal && literal.value() == null;
    }

    private static Expression connected(
            List<Expression> parts, Literal decisive, Function<List<Expression>, Expression> connective) {
        Set<Expression> seen = new HashSet<>();
        return parts.contains(decisive)
                ? decisive
                : connective.apply(parts.stream()
                        .filter(part -> !part.isPure() || seen.add(part))
                        .toList());
    }

    /** Takes out of an {@code OR} what all its branches require, which is often the condition of a join. */
    private static Expression factored(Expression or) {
        if (!or.is(ScalarFunction.OR) || !or.isPure()) {
            return or;
        }
        Set<Expression> shared =
                new LinkedHashSet<>(Conditions.conjuncts(or.operands().get(0)));
        or.operands().forEach(branch -> shared.retainAll(Conditions.conjuncts(branch)));
        List<Expression> rests = Lists.map(
                or.operands(),
                branch -> Conditions.and(Conditions.conjuncts(branch).stream()
                        .filter(part -> !shared.contains(part))
                        .toList()));
        return Conditions.and(Lists.join(shared, List.of(connected(rests, Literal.TRUE, Conditions::or))));
    }

    private static Expression negated(Expression condition) {
        if (!(condition instanceof Call call)) {
            return Conditions.not(condition);
        }
        return switch (call.function()) {
            case NOT -> call.operand(0);
            case AND -> Conditions.or(Lists.map(call.operands(), Folding::negated));
            case OR -> Conditions.and(Lists.map(call.operands(), Folding::negated));
            default ->
                call.function().isComparison()
                        ? new Call(call.function().negated(), call.type(), call.operands())
                        : Conditions.not(call);
        };
    }

    private static Expression chosen(Call call) {
        List<Expression> open = new ArrayList<>();
        int next = 0;
        while (next < call.operands().size() - 1 && !call.operand(next).equals(Literal.TRUE)) {
            if (!(call.operand(next) instanceof Literal)) {
                open.addAll(call.operands().subList(next, next + 2));
            }
            next += 2;
        }
        open.add(call.operand(Math.min(next + 1, call.operands().size() - 1)));
        return open.size() == 1 ? open.get(0) : new Call(ScalarFunction.CASE, call.type(), open);
    }

    private static Expression coalesced(Call call) {
        List<Expression> candidates =
                call.operands().stream().filter(operand -> !isNull(operand)).toList();
        if (candidates.isEmpty()) {
            return Literal.nullOf(call.type());
        }
        return candidates.size() == 1 || candidates.get(0) instanceof Literal
                ? candidates.get(0)
                : new Call(call.function(), call.type(), candidates);
    }
}
