package org.agoradb.sitemanager.emit;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Writes arithmetic so that it is exact where PostgreSQL's is, and fails where PostgreSQL's does. */
final class ArithmeticSql {
    /** DuckDB computes in 64 bits, and overflows there, unless an operand has more digits than this. */
    private static final int NARROW_DIGITS = 18;

    /** A guard repeats its operands. Longer ones than this go over the bridge, so that nested guards cannot multiply. */
    private static final int LONGEST_REPEATED = 2000;

    private ArithmeticSql() {}

    static boolean isPositive(Expression expression) {
        return expression instanceof Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() >= 1;
    }

    /** The value, or an error if finite operands made it infinite. */
    static String finite(String value, List<String> operands) {
        String guard = operands.stream()
                .map(operand -> " AND isfinite(" + operand + ")")
                .collect(joining());
        String failure = DuckErrors.raise(Problem.OUT_OF_RANGE.with("value"));
        return "CASE WHEN isinf(" + value + ")" + guard + " THEN " + failure + " ELSE " + value + " END";
    }

    /** Whether it converts a decimal to one with more places, and so with less room before the point. */
    static boolean mayOverflow(Expression expression) {
        return expression instanceof Call cast
                && cast.is(ScalarFunction.CAST)
                && cast.type().precision() == SqlType.MAX_DIGITS
                && cast.operand(0).type().isExact()
                && cast.operand(0).type().precision() - cast.operand(0).type().scale()
                        > SqlType.MAX_DIGITS - cast.type().scale();
    }

    static boolean isJoinKey(Call comparison) {
        return comparison.is(ScalarFunction.EQUAL)
                && comparison.operands().stream()
                        .noneMatch(operand -> Reads.of(operand).isEmpty());
    }

    /** Compares decimals that no one type holds. One that does not fit is so much larger that a float can tell. */
    static String wideComparison(Call call, Function<Expression, String> sql) {
        List<String> in = call.operands().stream()
                .map(operand ->
                        sql.apply(mayOverflow(operand) ? operand.operands().get(0) : operand))
                .toList();
        return "coalesce(TRY_CAST(%1$s AS %4$s) %3$s TRY_CAST(%2$s AS %4$s), CAST(%1$s AS DOUBLE) %3$s CAST(%2$s AS DOUBLE))"
                .formatted(
                        in.get(0),
                        in.get(1),
                        call.function().symbol(),
                        DuckSql.type(call.operand(0).type()));
    }

    /** Whether DuckDB's own operator gives this decimal with the same places, unless it overflows. */
    static boolean isNative(Call call) {
        if (!call.type().is(SqlType.Kind.DECIMAL)
                || !call.operands().stream().allMatch(operand -> operand.type().is(SqlType.Kind.DECIMAL))) {
            return false;
        }
        IntStream places =
                call.operands().stream().mapToInt(operand -> operand.type().scale());
        return switch (call.function()) {
            case ADD, SUBTRACT -> call.type().scale() == places.max().orElseThrow();
            case MULTIPLY -> call.type().scale() == places.sum();
            default -> false;
        };
    }

    /** Null for what must go over the bridge. */
    static @Nullable String own(Call call, List<String> in) {
        SqlType type = call.type();
        boolean repeatable =
                call.isPure() && in.stream().mapToInt(String::length).sum() < LONGEST_REPEATED;
        String infix = String.join(
                call.is(ScalarFunction.DIVIDE) ? " // " : " " + call.function().symbol() + " ", in);
        if (call.is(ScalarFunction.NEGATE)) {
            return "-(" + in.get(0) + ")";
        } else if (call.is(ScalarFunction.ROUND) || call.is(ScalarFunction.TRUNC)) {
            boolean plain = type.isDecimal() && (in.size() == 1 || isPositive(call.operand(1)));
            return plain ? call.function() + "(" + String.join(", ", in) + ")" : null;
        } else if (call.is(ScalarFunction.POWER)) {
            boolean whole = call.operand(1) instanceof Literal literal
                    && literal.value() instanceof Double exponent
                    && exponent >= 1
                    && exponent % 1 == 0;
            return whole && repeatable ? finite("power(" + String.join(", ", in) + ")", in) : null;
        } else if (call.is(ScalarFunction.MODULO) && type.isInteger() && !isPositive(call.operand(1))) {
            // DuckDB overflows on the least integer modulo -1.
            return "CAST(" + in.get(0) + " AS HUGEINT) % " + in.get(1);
        } else if (type.isFloat()) {
            return repeatable ? finite(infix, in) : null;
        } else if (type.isDecimal()) {
            return decimal(call, in, repeatable);
        }
        boolean additive = call.is(ScalarFunction.ADD) || call.is(ScalarFunction.SUBTRACT);
        return type.isInteger() || (additive && !call.operand(1).type().is(SqlType.Kind.TIME)) ? infix : null;
    }

    private static @Nullable String decimal(Call call, List<String> in, boolean repeatable) {
        SqlType type = call.type();
        SqlType left = call.operand(0).type();
        SqlType right = call.operand(1).type();
        if (call.is(ScalarFunction.DIVIDE)) {
            return repeatable ? quotient(call, in) : null;
        } else if (!call.is(ScalarFunction.MULTIPLY)) {
            return DuckSql.cast(in.get(0), type) + " " + call.function().symbol() + " " + DuckSql.cast(in.get(1), type);
        } else if (type.scale() != left.scale() + right.scale()) {
            return null;
        }
        boolean widens = type.precision() > NARROW_DIGITS && left.precision() <= NARROW_DIGITS;
        return (widens ? DuckSql.cast(in.get(0), SqlType.decimal(NARROW_DIGITS + 1, left.scale())) : in.get(0)) + " * "
                + in.get(1);
    }

    /** DuckDB divides exactly only a dividend whose type rules out overflow, so one that is small enough is narrowed. */
    private static @Nullable String quotient(Call call, List<String> in) {
        SqlType dividend = call.operand(0).type();
        int wholeDigits = SqlType.MAX_DIGITS
                - call.type().scale()
                - call.operand(1).type().scale();
        if (wholeDigits < 1) {
            return null;
        }
        SqlType narrow =
                SqlType.decimal(Math.min(dividend.precision(), wholeDigits + dividend.scale()), dividend.scale());
        String exact = DuckSql.cast(
                "decimal_division(" + DuckSql.cast(in.get(0), narrow) + ", " + in.get(1) + ", "
                        + call.type().scale() + ")",
                call.type());
        return narrow.precision() == dividend.precision()
                ? exact
                : "CASE WHEN abs(" + in.get(0) + ") >= 1e" + (wholeDigits - 1) + " THEN " + Bridge.call(call, in)
                        + " ELSE " + exact + " END";
    }
}
