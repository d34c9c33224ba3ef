package org.agoradb.sitemanager.emit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Frame;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.SqlType;

/** Writes aggregate and window functions. */
final class MeasureSql {
    private final ExpressionSql expressions;

    MeasureSql(ExpressionSql expressions) {
        this.expressions = expressions;
    }

    static String orderBy(List<SortKey> keys) {
        return keys.isEmpty()
                ? ""
                : keys.stream()
                        .map(key -> Select.name(key.column())
                                + (key.descending() ? " DESC" : "")
                                + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                        .collect(joining(", ", " ORDER BY ", ""));
    }

    String aggregate(Measure measure) {
        return sql(measure, "");
    }

    String over(Measure measure, Window window) {
        Frame frame = window.frame();
        return sql(
                measure,
                " OVER (" + (window.partition().isEmpty() ? "" : "PARTITION BY " + Select.names(window.partition()))
                        + orderBy(window.order())
                        + " " + frame.unit() + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end())
                        + " EXCLUDE " + frame.exclusion().name().replace('_', ' ') + ")");
    }

    private String bound(Frame.Bound bound) {
        return bound.offset().map(offset -> expressions.sql(offset) + " ").orElse("")
                + bound.edge().name().replace('_', ' ');
    }

    private String sql(Measure measure, String over) {
        String ending = (measure.filter().equals(Literal.TRUE)
                        ? ""
                        : " FILTER (WHERE " + expressions.sql(measure.filter()) + ")")
                + over;
        String order = orderBy(measure.order());
        BinaryOperator<String> call =
                (name, list) -> name + "(" + (measure.distinct() ? "DISTINCT " : "") + list + order + ")" + ending;
        if (measure.function().invokes()) {
            return new RoutineSql(expressions).measure(measure, call);
        }
        String name = measure.function().name().toLowerCase(Locale.ROOT);
        String arguments = expressions.list(measure.arguments());
        SqlType type = measure.column().type();
        return DuckSql.cast(
                switch (measure.function()) {
                    case COUNT -> call.apply(name, arguments.isEmpty() ? "*" : "(" + arguments + ")");
                    case SUM -> sum(type, arguments, call);
                    case STRING_AGG -> concatenation(measure, call);
                    case PERCENTILE_CONT, PERCENTILE_DISC, MODE ->
                        name + "(" + arguments + ") WITHIN GROUP (" + order + ")" + ending;
                    // DuckDB gives NaN where there is no variance to divide by.
                    case CORR, REGR_SLOPE, REGR_INTERCEPT, REGR_R2 ->
                        "nullif(" + call.apply(name, arguments) + ", 'NaN')";
                    default -> call.apply(name, arguments);
                },
                type);
    }

    private static String sum(SqlType type, String value, BinaryOperator<String> call) {
        if (type.is(SqlType.Kind.INTERVAL)) {
            return sumOfIntervals(value, call);
        }
        String sum = call.apply("sum", value);
        return type.isFloat() ? ArithmeticSql.finite(sum, List.of(call.apply("max", "abs(" + value + ")"))) : sum;
    }

    /** DuckDB sums no intervals, so each of their three parts is summed. */
    private static String sumOfIntervals(String value, BinaryOperator<String> call) {
        String months = call.apply("sum", "year(%1$s) * 12 + month(%1$s)".formatted(value));
        String days = call.apply("sum", "day(%s)".formatted(value));
        String micros =
                call.apply("sum", "(hour(%1$s) * 60 + minute(%1$s)) * 60000000 + microsecond(%1$s)".formatted(value));
        return "to_months(CAST(%s AS INTEGER)) + to_days(CAST(%s AS INTEGER)) + to_microseconds(CAST(%s AS BIGINT))"
                .formatted(months, days, micros);
    }

    /** DuckDB wants a constant separator. Any other goes before its value, and the first is cut off. */
    private String concatenation(Measure measure, BinaryOperator<String> call) {
        String value = expressions.sql(measure.arguments().get(0));
        Expression separator = measure.arguments().get(1);
        if (separator instanceof Literal literal) {
            return call.apply(
                    "string_agg", value + ", " + DuckSql.quoted((String) requireNonNullElse(literal.value(), "")));
        }
        String before = "coalesce(" + expressions.sql(separator) + ", '')";
        String first = call.apply("any_value", "CASE WHEN " + value + " IS NOT NULL THEN length(" + before + ") END");
        return "substr(" + call.apply("string_agg", before + " || " + value + ", ''") + ", " + first + " + 1)";
    }
}
