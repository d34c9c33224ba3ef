package org.agoradb.optimizer.bind;

import static java.util.stream.Collectors.toSet;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.type.Values;
import org.agoradb.optimizer.rewrite.Ids;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's rules for when a value may change its type, and to which. */
public final class Coercion {
    private Coercion() {}

    /** A literal of the narrowest type that holds the value. */
    public static Literal literal(@Nullable Object value) {
        if (value instanceof BigDecimal number
                && number.signum() != 0
                && Math.abs((long) number.precision() - number.scale()) > SqlType.MAX_DIGITS) {
            return new Literal(SqlType.DOUBLE, Casts.cast(number.toString(), SqlType.DOUBLE));
        }
        SqlType type = Values.typeOf(value);
        return new Literal(type, value instanceof String ? value : Casts.cast(value, type));
    }

    /** The type in which a {@code CASE}, a {@code UNION} or their like gives all these values. */
    public static SqlType common(List<? extends Expression> values, String construct) {
        SqlType common = SqlType.UNKNOWN;
        for (Expression value : values) {
            SqlType known = common;
            common = common(known, value.type())
                    .orElseThrow(() -> Problem.TYPE_MISMATCH.with(
                            construct + " types " + known + " and " + value.type() + " cannot be matched"));
        }
        for (Expression value : values) {
            if (value.type().is(Kind.UNKNOWN) && !value.equals(Literal.nullOf(SqlType.UNKNOWN))) {
                common = common(common, typed(value, common).type()).orElseThrow();
            }
        }
        return common.is(Kind.UNKNOWN) ? SqlType.TEXT : common;
    }

    static Optional<SqlType> common(SqlType a, SqlType b) {
        SqlType wider = a.kind().compareTo(b.kind()) >= 0 ? a : b;
        if (a.equals(b) || a.is(Kind.UNKNOWN) || b.is(Kind.UNKNOWN)) {
            return Optional.of(wider);
        } else if (a.isExact() && b.isExact() && wider.isDecimal()) {
            int scale = Math.max(a.scale(), b.scale());
            return Optional.of(decimal(wider.kind(), Math.max(wholeDigits(a), wholeDigits(b)), scale));
        } else if (a.isText() && b.isText()) {
            return Optional.of(a.kind() == b.kind() ? unbounded(a) : SqlType.TEXT);
        }
        boolean related =
                a.kind() == b.kind() || (a.isNumber() && b.isNumber()) || (a.isPointInTime() && b.isPointInTime());
        return related ? Optional.of(unbounded(wider)) : Optional.empty();
    }

    static int wholeDigits(SqlType exact) {
        return exact.precision() - exact.scale();
    }

    static SqlType decimal(Kind kind, int wholeDigits, int scale) {
        return new SqlType(kind, Math.max(1, Math.min(wholeDigits + scale, SqlType.MAX_DIGITS)), scale);
    }

    private static SqlType unbounded(SqlType type) {
        return switch (type.kind()) {
            case CHAR, VARCHAR -> new SqlType(type.kind(), 0, 0);
            case TIME, TIMESTAMP, TIMESTAMPTZ -> new SqlType(type.kind(), SqlType.FRACTION_DIGITS, 0);
            default -> type;
        };
    }

    /** Reads an untyped literal as a value of the same kind as its neighbour, without that one's bounds. */
    static Expression typed(Expression value, SqlType neighbour) {
        if (!value.type().is(Kind.UNKNOWN)) {
            return value;
        } else if (neighbour.isDecimal()
                && value instanceof Literal literal
                && literal.value() instanceof String text) {
            return literal(ValueText.parse(text, neighbour));
        } else if (neighbour.isDecimal() && value.is(ScalarFunction.PARAMETER)) {
            throw Problem.NOT_SUPPORTED.with("leaving open a number whose digits decide its type");
        }
        return convert(value, neighbour.is(Kind.UNKNOWN) ? SqlType.TEXT : unbounded(neighbour));
    }

    /** An untyped literal is text when nothing says otherwise. */
    public static Expression settled(Expression value) {
        return typed(value, SqlType.TEXT);
    }

    /** An exact number as a decimal of no more digits than it needs. */
    static Expression asDecimal(Expression exact) {
        if (exact instanceof Literal literal && literal.value() instanceof Long number) {
            return literal(BigDecimal.valueOf(number));
        }
        return exact.type().isDecimal()
                ? exact
                : convert(exact, SqlType.decimal(exact.type().precision(), 0));
    }

    /** A conversion that is known to be allowed. */
    public static Expression convert(Expression value, SqlType type) {
        if (value.type().equals(type)) {
            return value;
        }
        boolean harmless = value instanceof Literal literal
                && (literal.value() == null || value.type().is(Kind.UNKNOWN));
        return harmless
                ? new Literal(type, Casts.cast(((Literal) value).value(), type))
                : new Call(ScalarFunction.CAST, type, value);
    }

    static Expression cast(Expression value, SqlType type) {
        SqlType from = value.type();
        boolean truth = (from.is(Kind.BOOLEAN) && type.isInteger()) || (from.isInteger() && type.is(Kind.BOOLEAN));
        if (!isAssignable(from, type) && !from.isText() && !truth) {
            throw Problem.CANNOT_CAST.with(from, type);
        }
        // Without a precision, NUMERIC leaves a number the digits that it has.
        Expression read = type.is(Kind.NUMERIC) ? typed(value, type) : value;
        return type.is(Kind.NUMERIC) && read.type().isExact() ? asDecimal(read) : convert(read, type);
    }

    /** A value as it is stored in a column. */
    public static Expression assign(Expression value, String column, SqlType type) {
        if (!isAssignable(value.type(), type)) {
            throw Problem.TYPE_MISMATCH
                    .with("column \"" + column + "\" is of type " + type + " but expression is of type " + value.type())
                    .hint("Cast the expression.");
        } else if (value.type().equals(type)) {
            return value;
        } else if (value instanceof Literal literal && !value.type().is(Kind.NUMERIC)) {
            return new Literal(type, Casts.assign(literal.value(), type));
        }
        return new Call(ScalarFunction.ASSIGN, type, value);
    }

    private static boolean isAssignable(SqlType from, SqlType to) {
        return from.is(Kind.UNKNOWN)
                || from.kind() == to.kind()
                || to.isText()
                || (from.isNumber() && to.isNumber())
                || (from.isPointInTime() && to.isPointInTime())
                || (to.is(Kind.TIME)
                        && (from.is(Kind.TIMESTAMP) || from.is(Kind.TIMESTAMPTZ) || from.is(Kind.INTERVAL)))
                || (from.is(Kind.TIME) && to.is(Kind.INTERVAL));
    }

    static Expression condition(Expression value, String construct) {
        Expression truth = typed(value, SqlType.BOOLEAN);
        if (!truth.type().is(Kind.BOOLEAN)) {
            throw Problem.TYPE_MISMATCH.with(
                    "argument of " + construct + " must be type boolean, not type " + value.type());
        }
        return truth;
    }

    /** Values made fit to be compared. Integers of any width compare as they are, and so does text. */
    static List<Expression> comparable(List<Expression> values, String operator) {
        SqlType known = SqlType.UNKNOWN;
        for (Expression value : values) {
            SqlType left = known;
            known = common(left, value.type())
                    .orElseThrow(() -> Operators.missing(left + " " + operator + " " + value.type()));
        }
        SqlType neighbour = known;
        List<Expression> typed =
                values.stream().map(value -> typed(value, neighbour)).toList();
        SqlType common = common(typed, operator);
        Set<Kind> kinds = typed.stream().map(value -> value.type().kind()).collect(toSet());
        if (common.isInteger() || (common.isText() && !kinds.equals(Set.of(Kind.CHAR, Kind.VARCHAR)))) {
            return typed;
        }
        SqlType target = common.isText()
                ? new SqlType(Kind.CHAR, 0, 0)
                : common.is(Kind.REAL) && kinds.size() > 1 ? SqlType.DOUBLE : common;
        return typed.stream()
                .map(value ->
                        value.type().kind() == target.kind() && !target.isDecimal() ? value : convert(value, target))
                .toList();
    }

    /** A value as a client sees it: {@code CHAR(n)} gets its trailing blanks back. */
    public static Expression padded(Expression value) {
        SqlType type = value.type();
        return type.is(Kind.CHAR) && type.precision() > 0
                ? new Call(
                        ScalarFunction.RPAD,
                        SqlType.varchar(type.precision()),
                        value,
                        Literal.of(type.precision()),
                        Literal.of(" "))
                : value;
    }

    /** The plan with each of its columns changed. A value is changed where it is computed, while it may still be untyped. */
    public static Operator conform(Operator plan, Ids ids, BiFunction<Integer, Expression, Expression> change) {
        Project project = plan instanceof Project top ? top : Project.keeping(plan, plan.columns());
        List<Column> columns = new ArrayList<>();
        List<Expression> values = new ArrayList<>();
        for (Column column : project.columns()) {
            Expression value = project.values().get(values.size());
            Expression changed = change.apply(values.size(), value);
            columns.add(changed.equals(value) ? column : ids.column(column.name(), changed.type()));
            values.add(changed);
        }
        return columns.equals(project.columns()) ? plan : new Project(project.input(), columns, values);
    }
}
