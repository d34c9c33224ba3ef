package org.agoradb.optimizer.bind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.agoradb.optimizer.rewrite.Lists;

/** Finds what an operator means for its operands' types. */
final class Operators {
    /** A product of decimals keeps all its places up to this many, or up to as many as its type has room for. */
    private static final int MOST_PRODUCT_PLACES = 24;

    private static final Map<String, ScalarFunction> BY_SYMBOL = Stream.of(ScalarFunction.values())
            .filter(function -> !function.symbol().isEmpty())
            .collect(toMap(function -> function.symbol().toLowerCase(Locale.ROOT), function -> function));

    private Operators() {}

    static AgoraException missing(String description) {
        return Problem.NO_SUCH_OPERATOR.with(description).hint("An explicit cast may be needed.");
    }

    static ScalarFunction named(String symbol) {
        return requireNonNull(BY_SYMBOL.get(symbol));
    }

    static Expression prefix(String operator, Expression operand) {
        SqlType type = operand.type();
        if (operator.equals("~")
                ? !type.isInteger()
                : !(type.isNumber() || type.is(Kind.INTERVAL) || operand.equals(Literal.nullOf(SqlType.UNKNOWN)))) {
            throw missing(operator + " " + type);
        } else if (operator.equals("+") || type.is(Kind.UNKNOWN)) {
            return operand;
        }
        return new Call(operator.equals("~") ? ScalarFunction.BIT_NOT : ScalarFunction.NEGATE, type, operand);
    }

    static Expression compare(ScalarFunction comparison, Expression left, Expression right) {
        return new Call(comparison, SqlType.BOOLEAN, Coercion.comparable(List.of(left, right), comparison.symbol()));
    }

    /** {@code IN}. Several constants take the type that all share, even REAL, where a single one would be a double. */
    static Expression among(List<Expression> values) {
        Predicate<Expression> exactConstant =
                value -> value.type().isExact() && Reads.of(value).isEmpty();
        boolean real = values.get(0).type().is(Kind.REAL)
                && values.stream()
                                .skip(1)
                                .filter(value -> Reads.of(value).isEmpty())
                                .count()
                        > 1;
        List<Expression> alike = Lists.map(
                values, value -> real && exactConstant.test(value) ? Coercion.convert(value, SqlType.REAL) : value);
        return new Call(ScalarFunction.IN, SqlType.BOOLEAN, Coercion.comparable(alike, "="));
    }

    /** Rows are equal if all their fields are, and are ordered by the first that differs. */
    static Expression compareRows(
            ScalarFunction comparison, List<? extends Expression> a, List<? extends Expression> b) {
        BiFunction<ScalarFunction, Integer, Expression> test = (function, i) -> compare(function, a.get(i), b.get(i));
        if (comparison == comparison.mirrored()) {
            List<Expression> tests = IntStream.range(0, a.size())
                    .mapToObj(i -> test.apply(comparison, i))
                    .toList();
            return comparison == ScalarFunction.NOT_EQUAL ? Conditions.or(tests) : Conditions.and(tests);
        }
        boolean rising = comparison == ScalarFunction.LESS || comparison == ScalarFunction.LESS_OR_EQUAL;
        Expression result = test.apply(comparison, a.size() - 1);
        for (int i = a.size() - 2; i >= 0; i--) {
            result = Conditions.or(List.of(
                    test.apply(rising ? ScalarFunction.LESS : ScalarFunction.GREATER, i),
                    Conditions.and(List.of(test.apply(ScalarFunction.EQUAL, i), result))));
        }
        return result;
    }

    static Expression infix(String operator, Expression left, Expression right) {
        Optional<Expression> meaning = switch (operator) {
            case "+", "-", "*", "/", "%" -> arithmetic(named(operator), left, right);
            case "^" -> Functions.find("power", List.of(left, right));
            case "||" -> append(Coercion.typed(left, bytesOrText(right)), Coercion.typed(right, bytesOrText(left)));
            case "&", "|", "#", "<<", ">>" ->
                bitwise(named(operator), Coercion.typed(left, SqlType.INTEGER), Coercion.typed(right, SqlType.INTEGER));
            default -> match(operator, left, right);
        };
        return meaning.orElseThrow(() -> missing(left.type() + " " + operator + " " + right.type()));
    }

    static Expression pattern(String operator, Expression value, Expression pattern, Expression escape) {
        List<Expression> texts =
                Stream.of(value, pattern, escape).map(Coercion::settled).toList();
        if (!texts.stream().allMatch(text -> text.type().isText())) {
            throw missing(value.type() + " " + operator.toUpperCase(Locale.ROOT) + " " + pattern.type());
        }
        // The trailing blanks of a CHAR count here, but cannot matter to a pattern that ends open and names no blank.
        boolean blind = pattern instanceof Literal literal
                && literal.value() instanceof String text
                && text.matches("[^_ \\\\]*%");
        Expression subject = blind ? texts.get(0) : Coercion.padded(texts.get(0));
        if (operator.equals("similar")) {
            return Conditions.test(
                    ScalarFunction.REGEXP_LIKE,
                    subject,
                    new Call(ScalarFunction.SIMILAR_TO_REGEXP, SqlType.TEXT, texts.subList(1, 3)),
                    Literal.of(""));
        }
        return Conditions.test(
                operator.equals("like") ? ScalarFunction.LIKE : ScalarFunction.ILIKE,
                subject,
                texts.get(1),
                texts.get(2));
    }

    /** One of {@code ~} and {@code ~~}, each perhaps negated by {@code !} and blind to letter case by {@code *}. */
    private static Optional<Expression> match(String operator, Expression left, Expression right) {
        boolean anyCase = operator.endsWith("*");
        Optional<Expression> test = operator.contains("~~")
                ? Optional.of(pattern(anyCase ? "ilike" : "like", left, right, Literal.of("\\")))
                : Functions.find("regexp_like", List.of(Coercion.padded(left), right, Literal.of(anyCase ? "i" : "")));
        return operator.startsWith("!") ? test.map(Conditions::not) : test;
    }

    private static SqlType bytesOrText(Expression value) {
        return value.type().is(Kind.BYTEA) ? SqlType.BYTEA : SqlType.TEXT;
    }

    private static Optional<Expression> append(Expression left, Expression right) {
        SqlType type = right.type().is(Kind.BYTEA) ? bytesOrText(left) : SqlType.TEXT;
        return type.is(Kind.BYTEA) || left.type().isText() || right.type().isText()
                ? Optional.of(new Call(
                        ScalarFunction.APPEND, type, Coercion.convert(left, type), Coercion.convert(right, type)))
                : Optional.empty();
    }

    private static Optional<Expression> bitwise(ScalarFunction function, Expression left, Expression right) {
        boolean shift = function == ScalarFunction.SHIFT_LEFT || function == ScalarFunction.SHIFT_RIGHT;
        return left.type().isInteger() && right.type().isInteger()
                ? Optional.of(new Call(
                        function, shift ? left.type() : Coercion.common(List.of(left, right), ""), left, right))
                : Optional.empty();
    }

    static Optional<Expression> arithmetic(ScalarFunction function, Expression first, Expression second) {
        Expression left = Coercion.typed(first, guess(function, second.type()));
        Expression right = Coercion.typed(second, guess(function, left.type()));
        if (!left.type().isNumber() || !right.type().isNumber()) {
            boolean commutes = function == ScalarFunction.ADD || function == ScalarFunction.MULTIPLY;
            return temporal(function, left, right)
                    .or(() -> commutes ? temporal(function, right, left) : Optional.empty());
        }
        SqlType common = Coercion.common(List.of(left, right), "");
        if (common.isDecimal()) {
            Expression a = Coercion.asDecimal(left);
            Expression b = Coercion.asDecimal(right);
            return Optional.of(new Call(function, decimalResult(function, common.kind(), a.type(), b.type()), a, b));
        } else if (common.isFloat() && function == ScalarFunction.MODULO) {
            return Optional.empty();
        }
        SqlType type = common.isFloat() && !left.type().equals(right.type()) ? SqlType.DOUBLE : common;
        return Optional.of(new Call(function, type, Coercion.convert(left, type), Coercion.convert(right, type)));
    }

    /** The type that an untyped operand most likely has, beside one of this type. */
    private static SqlType guess(ScalarFunction function, SqlType other) {
        if (other.is(Kind.UNKNOWN)) {
            return SqlType.INTEGER;
        } else if (other.is(Kind.INTERVAL)
                && (function == ScalarFunction.MULTIPLY || function == ScalarFunction.DIVIDE)) {
            return SqlType.DOUBLE;
        }
        return function == ScalarFunction.ADD && !other.isNumber() ? SqlType.INTERVAL : other;
    }

    private static SqlType decimalResult(ScalarFunction function, Kind kind, SqlType a, SqlType b) {
        if (function == ScalarFunction.DIVIDE) {
            return SqlType.NUMERIC;
        } else if (function != ScalarFunction.MULTIPLY) {
            return Coercion.decimal(
                    kind,
                    Math.max(Coercion.wholeDigits(a), Coercion.wholeDigits(b)) + 1,
                    Math.max(a.scale(), b.scale()));
        }
        int places = a.scale() + b.scale();
        boolean exact = places <= MOST_PRODUCT_PLACES || a.precision() + b.precision() <= SqlType.MAX_DIGITS;
        return exact
                ? Coercion.decimal(kind, Coercion.wholeDigits(a) + Coercion.wholeDigits(b), places)
                : SqlType.NUMERIC;
    }

    private static Optional<Expression> temporal(ScalarFunction function, Expression left, Expression right) {
        SqlType a = left.type();
        SqlType b = right.type();
        if (function != ScalarFunction.ADD && function != ScalarFunction.SUBTRACT) {
            boolean scales = function != ScalarFunction.MODULO && a.is(Kind.INTERVAL) && b.isNumber();
            return scales
                    ? Optional.of(new Call(function, a, left, Coercion.convert(right, SqlType.DOUBLE)))
                    : Optional.empty();
        } else if (a.is(Kind.DATE) && b.isInteger()) {
            return Optional.of(new Call(function, a, left, Coercion.convert(right, SqlType.INTEGER)));
        } else if (b.is(Kind.INTERVAL) && (a.isPointInTime() || a.is(Kind.TIME) || a.is(Kind.INTERVAL))) {
            SqlType type = a.is(Kind.INTERVAL)
                    ? a
                    : new SqlType(a.is(Kind.DATE) ? Kind.TIMESTAMP : a.kind(), SqlType.FRACTION_DIGITS, 0);
            return Optional.of(new Call(function, type, Coercion.convert(left, type), right));
        } else if (a.isPointInTime() && b.is(Kind.TIME)) {
            return temporal(function, left, Coercion.convert(right, SqlType.INTERVAL));
        }
        return Coercion.common(a, b)
                .filter(common ->
                        function == ScalarFunction.SUBTRACT && (common.isPointInTime() || common.is(Kind.TIME)))
                .map(common -> new Call(
                        function,
                        common.is(Kind.DATE) ? SqlType.INTEGER : SqlType.INTERVAL,
                        Coercion.convert(left, common),
                        Coercion.convert(right, common)));
    }
}
