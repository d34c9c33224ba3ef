package org.agoradb.sitemanager.emit;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.agoradb.core.function.TimeField;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Writes expressions. {@link #own} is the one table of what DuckDB may compute by itself. */
final class ExpressionSql {
    private static final Set<TimeField> PLAIN_FIELDS = Set.of(
            TimeField.MONTH,
            TimeField.DAY,
            TimeField.QUARTER,
            TimeField.DOW,
            TimeField.DOY,
            TimeField.HOUR,
            TimeField.MINUTE);
    private static final Set<TimeField> PLAIN_UNITS = Set.of(
            TimeField.YEAR,
            TimeField.QUARTER,
            TimeField.MONTH,
            TimeField.WEEK,
            TimeField.DAY,
            TimeField.HOUR,
            TimeField.MINUTE);

    private final OperatorSql operators;

    ExpressionSql(OperatorSql operators) {
        this.operators = operators;
    }

    String sql(Expression expression) {
        if (expression instanceof Column column) {
            return Select.name(column);
        } else if (expression instanceof Literal literal) {
            return DuckSql.literal(literal.type(), literal.value());
        } else if (expression instanceof Subquery subquery) {
            return subquery(subquery);
        }
        Call call = (Call) expression;
        if (call.is(ScalarFunction.INVOKE)) {
            return new RoutineSql(this).scalar(call.operands());
        }
        if (call.function().isComparison()
                && call.operands().stream().anyMatch(ArithmeticSql::mayOverflow)
                && !ArithmeticSql.isJoinKey(call)) {
            return ArithmeticSql.wideComparison(call, this::sql);
        }
        List<String> operands = call.operands().stream().map(this::sql).toList();
        if (operators.isNarrow() && ArithmeticSql.isNative(call)) {
            return "(" + String.join(" " + call.function().symbol() + " ", operands) + ")";
        }
        String own = own(call, operands);
        if (own == null) {
            return Bridge.call(call, operands);
        }
        return call.type().is(SqlType.Kind.BOOLEAN) && !call.is(ScalarFunction.FAIL)
                ? "(" + own + ")"
                : DuckSql.cast(own, call.type());
    }

    String list(List<Expression> expressions) {
        return expressions.stream().map(this::sql).collect(joining(", "));
    }

    private String subquery(Subquery subquery) {
        String query = "(" + operators.select(subquery.plan()).listing(subquery.results()) + ")";
        return switch (subquery.kind()) {
            case SCALAR -> query;
            case EXISTS -> "(EXISTS " + query + ")";
            case ANY ->
                "((" + list(subquery.operands()) + ") " + subquery.comparison().symbol() + " ANY " + query + ")";
        };
    }

    /** The call in DuckDB's own functions, or null if those would give another answer than PostgreSQL's. */
    private @Nullable String own(Call call, List<String> in) {
        ScalarFunction function = call.function();
        String byName = function.name().toLowerCase(Locale.ROOT) + "(" + String.join(", ", in) + ")";
        return switch (function) {
            case AND,
                    OR,
                    NOT_DISTINCT,
                    EQUAL,
                    NOT_EQUAL,
                    LESS,
                    LESS_OR_EQUAL,
                    GREATER,
                    GREATER_OR_EQUAL,
                    BIT_AND,
                    BIT_OR,
                    APPEND -> String.join(" " + function.symbol() + " ", in);
            case NOT -> "NOT " + in.get(0);
            case IS_NULL -> in.get(0) + " IS NULL";
            case IN -> in.get(0) + " IN (" + String.join(", ", in.subList(1, in.size())) + ")";
            case CASE -> "CASE" + branches(in);
            // DuckDB would compute the subject again for each branch, unless it is a lambda's parameter.
            case CASE_OF ->
                "list_transform([" + in.get(0) + "], lambda subject: CASE subject" + branches(in.subList(1, in.size()))
                        + ")[1]";
            case FAIL -> DuckErrors.raise(in.get(0), in.get(1));
            case CAST, ASSIGN -> conversion(call, in.get(0));
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE, ROUND, TRUNC, POWER -> ArithmeticSql.own(call, in);
            case COALESCE,
                    GREATEST,
                    LEAST,
                    ABS,
                    SIGN,
                    CEIL,
                    FLOOR,
                    SQRT,
                    CBRT,
                    LN,
                    LOG,
                    DEGREES,
                    RADIANS,
                    SIN,
                    COS,
                    TAN,
                    COT,
                    ASIN,
                    ACOS,
                    ATAN,
                    ATAN2,
                    SINH,
                    COSH,
                    TANH,
                    RANDOM,
                    GEN_RANDOM_UUID,
                    CONCAT_WS,
                    LOWER,
                    LEFT,
                    RIGHT,
                    STRPOS,
                    STARTS_WITH,
                    LTRIM,
                    RTRIM,
                    REPLACE,
                    TRANSLATE,
                    MD5 -> byName;
            case EXP -> ArithmeticSql.finite(byName, in);
            // DuckDB would give the capital sharp s, which PostgreSQL never does.
            case UPPER -> "replace(" + byName + ", 'ẞ', 'ß')";
            case BTRIM -> byName.substring(1);
            case SHA256 -> "from_hex(" + byName + ")";
            case LENGTH -> call.operand(0).type().isText() ? byName : "octet_length(" + in.get(0) + ")";
            case SUBSTRING ->
                call.type().isText() && call.operands().stream().skip(1).allMatch(ArithmeticSql::isPositive)
                        ? byName
                        : null;
            case LIKE, ILIKE -> like(call, in);
            case REGEXP_LIKE, REGEXP_COUNT, REGEXP_SUBSTR, REGEXP_REPLACE -> RegexpSql.of(call, in);
            case EXTRACT -> extract(call, in.get(1));
            case DATE_TRUNC ->
                field(call)
                        .filter(PLAIN_UNITS::contains)
                        .map(unit -> "date_trunc('" + unit + "', " + in.get(1) + ")")
                        .orElse(null);
            default -> null;
        };
    }

    private static String branches(List<String> pairsThenOtherwise) {
        int last = pairsThenOtherwise.size() - 1;
        return IntStream.range(0, last / 2)
                .mapToObj(i -> " WHEN " + pairsThenOtherwise.get(2 * i) + " THEN " + pairsThenOtherwise.get(2 * i + 1))
                .collect(joining("", "", " ELSE " + pairsThenOtherwise.get(last) + " END"));
    }

    private static @Nullable String conversion(Call call, String value) {
        SqlType from = call.operand(0).type();
        SqlType to = call.type();
        if (from.isText() && to.isText()) {
            boolean fits = to.precision() == 0 || (from.precision() > 0 && from.precision() <= to.precision());
            if (!fits && call.is(ScalarFunction.ASSIGN)) {
                return null;
            }
            String cut = fits ? value : "left(" + value + ", " + to.precision() + ")";
            return to.is(SqlType.Kind.CHAR) ? "rtrim(" + cut + ", ' ')" : cut;
        }
        boolean alike = (from.isExact() && to.isNumber())
                || (from.isFloat() && (to.isInteger() || to.is(SqlType.Kind.DOUBLE)))
                || (from.isInteger() && to.isText() && to.precision() == 0)
                || (from.is(SqlType.Kind.BOOLEAN) && to.isInteger())
                || (from.isPointInTime()
                        && to.isPointInTime()
                        && (to.is(SqlType.Kind.DATE) || to.precision() >= from.precision()));
        return alike ? value : null;
    }

    private static String like(Call call, List<String> in) {
        String test = in.get(0) + " " + call.function() + " " + in.get(1);
        // Without an escape, DuckDB turns simple patterns into searches for a prefix or a substring.
        boolean unescaped = text(call.operand(2))
                .flatMap(escape -> text(call.operand(1)).map(pattern -> escape.isEmpty() || !pattern.contains(escape)))
                .orElse(false);
        return unescaped ? test : test + " ESCAPE " + in.get(2);
    }

    private static @Nullable String extract(Call call, String value) {
        TimeField field = field(call).orElse(TimeField.EPOCH);
        if (field == TimeField.YEAR) {
            // DuckDB has a year 0, which is 1 BC.
            return call.operand(1) instanceof Column
                    ? "year(%1$s) - CAST(%1$s < DATE '0001-01-01' AS INTEGER)".formatted(value)
                    : null;
        }
        return PLAIN_FIELDS.contains(field) ? "date_part('" + field + "', " + value + ")" : null;
    }

    /** The field that a call names, if it is a constant and of a point in time. */
    private static Optional<TimeField> field(Call call) {
        return text(call.operand(0))
                .filter(name -> call.operand(1).type().isPointInTime())
                .map(TimeField::named);
    }

    static Optional<String> text(Expression expression) {
        return expression instanceof Literal literal && literal.value() instanceof String text
                ? Optional.of(text)
                : Optional.empty();
    }
}
