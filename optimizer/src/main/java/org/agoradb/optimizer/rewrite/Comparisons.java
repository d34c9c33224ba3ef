package org.agoradb.optimizer.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;

/** Brings a comparison with constants to the form {@code column <op> constants}, where it can prune and use indexes. */
final class Comparisons {
    private Comparisons() {}

    static Expression normalised(Call call) {
        if (call.function().isComparison() && isSettled(call.operand(0)) && !isSettled(call.operand(1))) {
            return normalised(new Call(call.function().mirrored(), call.type(), call.operand(1), call.operand(0)));
        }
        if (!(call.operand(0) instanceof Call cast)
                || !cast.is(ScalarFunction.CAST)
                || !widens(cast.operand(0).type(), cast.type())) {
            return call;
        }
        List<Expression> narrow = new ArrayList<>(List.of(cast.operand(0)));
        for (Expression operand : call.operands().subList(1, call.operands().size())) {
            Optional<Object> value = operand instanceof Literal literal
                    ? exactly(literal, cast.operand(0).type())
                    : Optional.empty();
            if (value.isEmpty()) {
                return call;
            }
            narrow.add(new Literal(cast.operand(0).type(), value.get()));
        }
        return normalised(new Call(call.function(), call.type(), narrow));
    }

    /** The same value in another type, if that holds it. */
    static Optional<Object> exactly(Literal literal, SqlType type) {
        Object value = literal.value();
        try {
            return Optional.ofNullable(Casts.cast(value, type))
                    .filter(converted -> Values.compare(converted, requireNonNull(value)) == 0);
        } catch (AgoraException outOfRange) {
            return Optional.empty();
        }
    }

    /** The column that a condition compares with constants alone. */
    static Optional<Column> subject(Expression condition) {
        return subject(condition, Literal.class::isInstance);
    }

    /** The same, counting what will be constant when a prepared plan is run. */
    static Optional<Column> eventualSubject(Expression condition) {
        return subject(condition, Comparisons::isSettled);
    }

    private static boolean isSettled(Expression value) {
        return value instanceof Literal
                || value.is(ScalarFunction.PARAMETER)
                || value.is(ScalarFunction.NOW)
                || (value.is(ScalarFunction.CAST)
                        && !(value.operands().get(0) instanceof Literal)
                        && isSettled(value.operands().get(0)));
    }

    private static Optional<Column> subject(Expression condition, Predicate<Expression> constant) {
        boolean tests =
                condition instanceof Call call && (call.function().isComparison() || call.is(ScalarFunction.IN));
        return tests
                        && condition.operands().get(0) instanceof Column column
                        && condition.operands().stream().skip(1).allMatch(constant)
                ? Optional.of(column)
                : Optional.empty();
    }

    private static boolean widens(SqlType from, SqlType to) {
        if (from.isExact() && (to.isDecimal() || (from.isInteger() && to.isInteger()))) {
            return to.scale() >= from.scale()
                    && (to.precision() == SqlType.MAX_DIGITS
                            || to.precision() - to.scale() >= from.precision() - from.scale());
        }
        return from.is(SqlType.Kind.DATE) && to.isPointInTime();
    }
}
