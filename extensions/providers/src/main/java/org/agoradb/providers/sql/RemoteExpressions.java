package org.agoradb.providers.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.agoradb.core.function.TimeField;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.type.Values;

/** Writes expressions for a source, and keeps the texts that they need as parameters. */
final class RemoteExpressions {
    /** No name can hold this, so it can mark a parameter in text that is still being repeated and reordered. */
    private static final Pattern MARK = Pattern.compile("\0(\\d+)\0");

    private static final int MOST_LISTED = 5000;
    private static final int LAST_YEAR = 9999;
    private static final Set<TimeField> FIELDS = Set.of(TimeField.YEAR, TimeField.MONTH, TimeField.DAY);

    private final Dialect dialect;
    private final boolean comparesText;
    private final List<String> texts = new ArrayList<>();

    RemoteExpressions(Dialect dialect, boolean comparesText) {
        this.dialect = dialect;
        this.comparesText = comparesText;
    }

    /** Puts parameters in place of the marks. */
    Question bound(String sql) {
        List<String> parameters = new ArrayList<>();
        String text = MARK.matcher(sql).replaceAll(mark -> {
            parameters.add(texts.get(Integer.parseInt(mark.group(1))));
            return "?";
        });
        Inexact.unless(parameters.size() <= 2 * MOST_LISTED);
        return new Question(text, parameters);
    }

    void requireCompared(SqlType type) {
        Inexact.unless(dialect.compares(type) && (comparesText || !type.isText()));
    }

    String sql(Expression expression, Map<Column, String> columns) {
        if (expression instanceof Literal literal) {
            return literal(literal);
        } else if (expression instanceof Call call) {
            return call(
                    call,
                    call.operands().stream()
                            .map(operand -> sql(operand, columns))
                            .toList());
        }
        return Optional.ofNullable(expression instanceof Column column ? columns.get(column) : null)
                .orElseThrow(Inexact::always);
    }

    /** A weaker form of a condition on a source's column, which an index on that column can answer. */
    Optional<String> shortcut(Expression condition, Map<Column, Field> fields) {
        if (!(condition instanceof Call call) || !(call.function().isComparison() || call.is(ScalarFunction.IN))) {
            return Optional.empty();
        }
        Field field = call.operand(0) instanceof Column column ? fields.get(column) : null;
        List<Expression> rest = call.operands().subList(1, call.operands().size());
        if (field == null
                || !rest.stream().allMatch(value -> value instanceof Literal literal && literal.value() != null)) {
            return Optional.empty();
        }
        List<String> values = rest.stream()
                .map(value -> String.valueOf(((Literal) value).value()))
                .toList();
        boolean equality = call.is(ScalarFunction.EQUAL) || call.is(ScalarFunction.IN);
        return switch (field.shortcut()) {
            case ANY_COMPARISON -> Optional.of(sql(call, Map.of((Column) call.operand(0), field.raw())));
            case ASCII_EQUALITY ->
                equality && values.stream().allMatch(CharMatcher.inRange(' ', '~')::matchesAllOf)
                        ? Optional.of(field.raw() + " IN ("
                                + values.stream().map(this::parameter).collect(joining(", ")) + ")")
                        : Optional.empty();
            case NONE -> Optional.empty();
        };
    }

    private String call(Call call, List<String> in) {
        ScalarFunction function = call.function();
        return switch (function) {
            case AND, OR -> "(" + String.join(" " + function + " ", in) + ")";
            case NOT -> "(NOT " + in.get(0) + ")";
            case IS_NULL -> "(" + in.get(0) + " IS NULL)";
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> compared(call, in);
            case IN -> {
                requireAlike(call.operands());
                Inexact.unless(in.size() <= MOST_LISTED);
                yield "(" + in.get(0) + " IN (" + String.join(", ", in.subList(1, in.size())) + "))";
            }
            case COALESCE -> "COALESCE(" + String.join(", ", in) + ")";
            case CASE ->
                Lists.partition(in, 2).stream()
                        .map(arm ->
                                arm.size() == 2 ? "WHEN " + arm.get(0) + " THEN " + arm.get(1) : "ELSE " + arm.get(0))
                        .collect(joining(" ", "CASE ", " END"));
            case CAST -> widened(in.get(0), call.operand(0).type(), call.type());
            case ADD, SUBTRACT, MULTIPLY, NEGATE -> arithmetic(call, in);
            case LIKE -> like(call, in.get(0));
            case EXTRACT -> {
                TimeField field = TimeField.named(text(call.operand(0)));
                Inexact.unless(FIELDS.contains(field) && call.operand(1).type().is(SqlType.Kind.DATE));
                yield dialect.cast("EXTRACT(" + field.name() + " FROM " + in.get(1) + ")", call.type());
            }
            default -> throw Inexact.always();
        };
    }

    private String compared(Call call, List<String> in) {
        String comparison = "(" + in.get(0) + " " + call.function().symbol() + " " + in.get(1) + ")";
        if (call.operand(0).type().is(SqlType.Kind.DOUBLE) && call.operand(1) instanceof Literal) {
            return dialect.comparedDouble(comparison, in.get(0), call.function());
        }
        requireAlike(call.operands());
        return comparison;
    }

    /** Between a timestamp with a zone and one without, the source would go by its session's. */
    private void requireAlike(List<Expression> operands) {
        operands.forEach(operand -> requireCompared(operand.type()));
        Inexact.unless(operands.stream()
                        .map(operand -> operand.type().is(SqlType.Kind.TIMESTAMPTZ))
                        .distinct()
                        .count()
                == 1);
    }

    /** Only a cast that keeps every value. */
    String widened(String sql, SqlType from, SqlType to) {
        if (from.isText() && to.isText()) {
            Inexact.unless((!to.is(SqlType.Kind.CHAR) || from.is(SqlType.Kind.CHAR))
                    && (to.precision() == 0 || (from.precision() > 0 && from.precision() <= to.precision())));
            return sql;
        }
        boolean number = from.isExact()
                && (to.isDecimal() || (from.isInteger() && to.isInteger()))
                && to.scale() >= from.scale()
                && to.precision() - to.scale() >= from.precision() - from.scale();
        Inexact.unless(number || (from.is(SqlType.Kind.DATE) && to.isPointInTime() && !to.is(SqlType.Kind.DATE)));
        return dialect.cast(sql, to);
    }

    /** A NUMERIC is rounded to a fixed scale after each step, which no source does. */
    private String arithmetic(Call call, List<String> in) {
        List<SqlType> types = call.operands().stream().map(Expression::type).toList();
        Predicate<SqlType> exact = type -> type.isExact() && !type.is(SqlType.Kind.NUMERIC);
        boolean product = call.is(ScalarFunction.MULTIPLY);
        int scale = types.stream().mapToInt(SqlType::scale).reduce(0, product ? Integer::sum : Math::max);
        int whole = types.stream()
                .mapToInt(type -> type.precision() - type.scale())
                .reduce(0, product ? Integer::sum : Math::max);
        Inexact.unless(types.stream().allMatch(exact)
                && exact.test(call.type())
                && scale == call.type().scale());
        String sql = in.size() == 1
                ? "(- " + in.get(0) + ")"
                : "(" + in.get(0) + " " + call.function().symbol() + " " + in.get(1) + ")";
        return dialect.arithmetic(sql, call.type(), whole + scale + (product ? 0 : 1));
    }

    /** Sources differ on what an escape character may precede, and on having none, so the pattern is spelled anew. */
    private String like(Call call, String subject) {
        requireCompared(SqlType.TEXT);
        String escape = text(call.operand(2));
        Inexact.unless(escape.length() <= 1);
        StringBuilder pattern = new StringBuilder();
        boolean escaped = false;
        for (char c : Lists.charactersOf(text(call.operand(1)))) {
            boolean escapes = !escaped && escape.indexOf(c) == 0;
            if (!escapes) {
                pattern.append(c == '!' || (escaped && (c == '%' || c == '_')) ? "!" : "")
                        .append(c);
            }
            escaped = escapes;
        }
        Inexact.unless(!escaped);
        return "(" + subject + " LIKE " + dialect.text(parameter(pattern.toString())) + " ESCAPE '!')";
    }

    private static String text(Expression constant) {
        if (constant instanceof Literal literal && literal.value() instanceof String text) {
            return text;
        }
        throw Inexact.always();
    }

    private String literal(Literal literal) {
        Object value = literal.value();
        SqlType type = literal.type();
        if (value == null) {
            return type.isExact() ? dialect.cast("NULL", type) : type.isText() ? dialect.text("NULL") : nullOf(type);
        } else if (value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof String text) {
            requireCompared(SqlType.TEXT);
            return dialect.text(parameter(text));
        } else if (type.isPointInTime()) {
            LocalDateTime time = Values.timestamp(value);
            Inexact.unless(time.getYear() >= 1 && time.getYear() <= LAST_YEAR);
            return dialect.literal(ValueText.format(type.is(SqlType.Kind.DATE) ? value : time), type);
        }
        Inexact.unless(value instanceof Double number ? Double.isFinite(number) : dialect.compares(type));
        return dialect.literal(ValueText.format(value), type);
    }

    /** A bare NULL would be given some other type if it stood alone in a subquery's column. */
    private String nullOf(SqlType type) {
        Inexact.unless(type.is(SqlType.Kind.BOOLEAN));
        return "(1 = NULL)";
    }

    private String parameter(String text) {
        texts.add(text);
        return "\0" + (texts.size() - 1) + "\0";
    }
}
