package org.agoradb.optimizer.unparse;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Frame;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.optimizer.rewrite.Lists;

/**
 * Writes expressions.
 *
 * @param columns what stands for each column that is in scope
 * @param subqueries writes a subquery as a {@code SELECT} of its results
 */
record ExpressionText(Function<Column, String> columns, Function<Subquery, String> subqueries) {
    String of(Expression expression) {
        if (expression instanceof Column column) {
            return columns.apply(column);
        } else if (expression instanceof Literal literal) {
            return Spelled.constant(literal.value(), literal.type());
        } else if (expression instanceof Subquery subquery) {
            String query = "(" + subqueries.apply(subquery) + ")";
            return switch (subquery.kind()) {
                case SCALAR -> query;
                case EXISTS -> "EXISTS " + query;
                case ANY ->
                    "(" + list(subquery.operands()) + ") "
                            + subquery.comparison().symbol() + " ANY " + query;
            };
        }
        return call((Call) expression);
    }

    String of(Measure measure) {
        boolean invokes = measure.function().invokes();
        String name = invokes
                ? Routine.leading(measure.arguments()).name().quoted()
                : measure.function().name().toLowerCase(Locale.ROOT);
        String arguments = list(invokes ? Routine.arguments(measure.arguments()) : measure.arguments());
        if (measure.function() == SetFunction.COUNT && measure.arguments().size() != 1) {
            arguments = arguments.isEmpty() ? "*" : "(" + arguments + ")";
        }
        String order = Spelled.clause("ORDER BY ", order(measure.order()));
        if (!order.isEmpty()) {
            order = (invokes || measure.function() == SetFunction.STRING_AGG ? " " : ") WITHIN GROUP (") + order;
        }
        return name + "(" + (measure.distinct() ? "DISTINCT " : "") + arguments + order + ")"
                + (measure.filter().equals(Literal.TRUE) ? "" : " FILTER (WHERE " + of(measure.filter()) + ")");
    }

    /** A call of a user's function. */
    String invoked(List<Expression> operands) {
        return Routine.leading(operands).name().quoted() + "(" + list(Routine.arguments(operands)) + ")";
    }

    String over(Window window) {
        Frame frame = window.frame();
        String extent = frame.equals(Frame.DEFAULT)
                ? ""
                : " " + frame.unit() + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end()) + " EXCLUDE "
                        + Spelled.words(frame.exclusion());
        String clauses = Spelled.clause("PARTITION BY ", each(window.partition()))
                + Spelled.clause(" ORDER BY ", order(window.order()))
                + extent;
        return " OVER (" + clauses.strip() + ")";
    }

    List<String> order(List<SortKey> keys) {
        return Lists.map(
                keys,
                key -> of(key.column())
                        + (key.descending() ? " DESC" : "")
                        + (key.nullsFirst() == key.descending()
                                ? ""
                                : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
    }

    List<String> each(List<? extends Expression> expressions) {
        return Lists.map(expressions, this::of);
    }

    String list(List<? extends Expression> expressions) {
        return String.join(", ", each(expressions));
    }

    private String bound(Frame.Bound bound) {
        return bound.offset().map(offset -> of(offset) + " ").orElse("") + Spelled.words(bound.edge());
    }

    private String call(Call call) {
        List<Expression> in = call.operands();
        return switch (call.function()) {
            case NOT -> "NOT " + operand(in.get(0));
            case INVOKE -> invoked(in);
            case NEGATE -> "- " + operand(in.get(0));
            case BIT_NOT -> "~ " + operand(in.get(0));
            case IS_NULL -> operand(in.get(0)) + " IS NULL";
            case IN -> among(in.get(0), in.subList(1, in.size()));
            case CASE -> "CASE" + branches(in);
            case CASE_OF -> "CASE " + operand(in.get(0)) + branches(in.subList(1, in.size()));
            case CAST, ASSIGN -> "CAST(" + of(in.get(0)) + " AS " + Spelled.type(call.type()) + ")";
            // All that is left of a constant that could not be computed is that it fails.
            case FAIL -> "(1 / 0)::text::" + Spelled.type(call.type());
            case LIKE, ILIKE -> pattern(in.get(0), call.function().name(), in.subList(1, 3));
            case REGEXP_LIKE ->
                in.get(1).is(ScalarFunction.SIMILAR_TO_REGEXP)
                        ? pattern(in.get(0), "SIMILAR TO", in.get(1).operands())
                        : "regexp_like(" + list(in) + ")";
            case REGEXP_COUNT -> "regexp_count(" + list(in.subList(0, 2)) + ")";
            case REGEXP_SUBSTR ->
                (in.get(2).equals(Literal.of(0)) ? "regexp_substr(" : "substring(") + list(in.subList(0, 2)) + ")";
            case EXTRACT ->
                in.get(0) instanceof Literal literal && literal.value() instanceof String field
                        ? "extract(" + Spelled.quoted(field) + " FROM " + of(in.get(1)) + ")"
                        : "date_part(" + list(in) + ")";
            default ->
                call.function().symbol().isEmpty()
                        ? call.function().name().toLowerCase(Locale.ROOT) + "(" + list(in) + ")"
                        : String.join(" " + call.function().symbol() + " ", Lists.map(in, this::operand));
        };
    }

    /** A list of one subquery would be read as the subquery's rows. */
    private String among(Expression value, List<Expression> others) {
        return operand(value) + (others.size() == 1 ? " = (" : " IN (") + list(others) + ")";
    }

    private String pattern(Expression subject, String operator, List<Expression> patternAndEscape) {
        Expression escape = patternAndEscape.get(1);
        return operand(subject) + " " + operator + " " + operand(patternAndEscape.get(0))
                + (escape.equals(Literal.of("\\")) ? "" : " ESCAPE " + operand(escape));
    }

    private String branches(List<Expression> parts) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i + 1 < parts.size(); i += 2) {
            text.append(" WHEN ").append(of(parts.get(i))).append(" THEN ").append(of(parts.get(i + 1)));
        }
        return text + " ELSE " + of(parts.get(parts.size() - 1)) + " END";
    }

    private String operand(Expression expression) {
        boolean closed =
                expression instanceof Column || expression instanceof Literal || expression.is(ScalarFunction.CAST);
        return closed ? of(expression) : "(" + of(expression) + ")";
    }
}
