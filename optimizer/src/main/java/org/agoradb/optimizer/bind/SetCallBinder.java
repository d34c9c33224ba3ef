package org.agoradb.optimizer.bind;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Frame;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;
import org.agoradb.optimizer.bind.Collected.Ordering;
import org.agoradb.optimizer.bind.Collected.SetCall;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Over;
import org.agoradb.optimizer.syntax.Selection;

/** Binds one call of an aggregate or window function, and collects it in the query level that computes it. */
final class SetCallBinder {
    private final Binding binding;
    private final Scope scope;
    private final Expr.Invocation call;
    private final ExpressionBinder expressions;

    SetCallBinder(Binding binding, Scope scope, Expr.Invocation call) {
        this.binding = binding;
        this.scope = scope;
        this.call = call;
        expressions = new ExpressionBinder(binding, scope);
    }

    Expression bind() {
        SetFunction function = SetFunctions.named(call.name());
        Expr.Modifiers modifiers = call.modifiers();
        check(function, modifiers);
        boolean average = call.name().equals("avg");
        List<Expression> written = function == SetFunction.COUNT ? counted() : expressions.bind(call.arguments());
        List<Expression> arguments = Lists.map(
                written,
                argument ->
                        average && argument.type().isFloat() ? Coercion.convert(argument, SqlType.DOUBLE) : argument);
        List<Ordering> order = order(modifiers.order(), function == SetFunction.PERCENTILE_CONT);
        List<Expression> typing = modifiers.withinGroup() ? Lists.map(order, Ordering::value) : arguments;
        SetFunctions.Form form = SetFunctions.form(
                        function,
                        arguments,
                        typing.isEmpty()
                                ? SqlType.UNKNOWN
                                : Coercion.settled(typing.get(0)).type())
                .orElseThrow(() -> ExpressionBinder.noSuchFunction(
                        call.name(), modifiers.withinGroup() ? Lists.join(written, typing) : written));
        Expression filter = filter();
        List<Expression> inputs = modifiers.withinGroup()
                ? Lists.map(form.arguments(), this::fraction)
                : Lists.map(form.arguments(), argument -> guarded(binding.fold(argument), filter));
        boolean ordered = modifiers.withinGroup() || function == SetFunction.STRING_AGG;
        Column result = collect(
                new SetCall(function, inputs, modifiers.distinct(), filter, ordered ? order : List.of()),
                form.result());
        if (!average) {
            return result;
        }
        Column count = collect(
                new SetCall(SetFunction.COUNT, inputs, modifiers.distinct(), filter, List.of()), SqlType.BIGINT);
        return Operators.infix("/", result.type().isInteger() ? Coercion.asDecimal(result) : result, count);
    }

    /** A call of a user's aggregate. */
    Expression bind(Routine routine) {
        Expr.Modifiers modifiers = call.modifiers();
        check(SetFunction.INVOKE, modifiers);
        if (modifiers.distinct() && !modifiers.order().isEmpty()) {
            throw Problem.NOT_SUPPORTED.with("DISTINCT with ORDER BY in a user's aggregate");
        }
        Expression filter = filter();
        List<Expression> inputs = Lists.map(
                RoutineCalls.fitted(routine, expressions.bind(call.arguments())),
                argument -> guarded(binding.fold(argument), filter));
        return collect(
                new SetCall(
                        SetFunction.INVOKE,
                        routine.before(inputs),
                        modifiers.distinct(),
                        filter,
                        order(modifiers.order(), false)),
                routine.shape().result());
    }

    private Expression filter() {
        return call.modifiers()
                .filter()
                .map(expr -> Coercion.condition(expressions.bind(expr), "FILTER"))
                .orElse(Literal.TRUE);
    }

    /** A count of distinct rows takes their fields as its arguments. */
    private List<Expression> counted() {
        List<Expr> arguments = call.arguments();
        if (arguments.size() > 1) {
            throw ExpressionBinder.noSuchFunction(call.name(), expressions.bind(arguments));
        } else if (arguments.get(0) instanceof Expr.Star star
                && !call.modifiers().distinct()) {
            return star.qualifier().isEmpty()
                    ? List.of()
                    : List.of(scope.source(star.qualifier()).present());
        } else if (arguments.get(0) instanceof Expr.Star star
                && !star.qualifier().isEmpty()) {
            throw Problem.NOT_SUPPORTED
                    .with("counting a table's distinct rows by a star")
                    .hint("List the columns: count(DISTINCT (a, b)).");
        }
        return expressions.bind(
                arguments.get(0) instanceof Expr.Row row && row.fields().size() > 1 ? row.fields() : arguments);
    }

    private void check(SetFunction function, Expr.Modifiers modifiers) {
        boolean windowed = modifiers.over().isPresent();
        if (function.isWindowOnly() && !windowed) {
            throw Problem.WRONG_OBJECT_TYPE.with(call.name(), "allowed without an OVER clause");
        } else if (modifiers.withinGroup() != SetFunctions.isOrderedSet(function)
                || (modifiers.withinGroup() && modifiers.order().size() != 1)) {
            throw Problem.WRONG_OBJECT_TYPE.with(
                    call.name(),
                    modifiers.withinGroup()
                            ? "an ordered-set aggregate of those columns"
                            : "allowed without WITHIN GROUP");
        } else if (windowed
                && (modifiers.distinct() || !modifiers.order().isEmpty() || function == SetFunction.GROUPING)) {
            throw Problem.NOT_SUPPORTED.with("DISTINCT, ORDER BY or GROUPING in a window function");
        } else if ((function.isWindowOnly() || function == SetFunction.GROUPING)
                && (modifiers.filter().isPresent() || modifiers.distinct())) {
            throw Problem.NOT_SUPPORTED.with("FILTER or DISTINCT in " + call.name());
        } else if (function == SetFunction.COUNT && call.arguments().isEmpty()) {
            throw Problem.WRONG_OBJECT_TYPE.with("count()", "a way to count rows; count(*) is");
        }
    }

    /** An argument is not computed for the rows that the filter drops, where it might fail. */
    private static Expression guarded(Expression argument, Expression filter) {
        return argument instanceof Call && filter.isPure() && !filter.equals(Literal.TRUE)
                ? new Call(ScalarFunction.CASE, argument.type(), filter, argument, Literal.nullOf(argument.type()))
                : argument;
    }

    private Expression fraction(Expression argument) {
        Literal fraction = Folding.valueOf(binding.fold(argument), "a percentile's fraction");
        if (!(fraction.value() instanceof Double share && share >= 0 && share <= 1)) {
            throw Problem.OUT_OF_RANGE.with("percentile value " + fraction.value() + " is");
        }
        return fraction;
    }

    private List<Ordering> order(List<Selection.Order> keys, boolean interpolated) {
        return Lists.map(keys, key -> {
            Expression value = Coercion.settled(expressions.bind(key.value()));
            return new Ordering(
                    interpolated && value.type().isNumber() ? Coercion.convert(value, SqlType.DOUBLE) : value,
                    key.descending(),
                    key.nullsFirst());
        });
    }

    private Column collect(SetCall measure, SqlType type) {
        Set<Column> read = Reads.of(Lists.join(
                Lists.join(measure.arguments(), List.of(measure.filter())),
                Lists.map(measure.order(), Ordering::value)));
        Optional<Over> over = call.modifiers().over();
        // An aggregate over nothing but an outer query's columns is that query's.
        Collected level = (over.isPresent() ? scope : scope.owner(read)).collected();
        Map<SetCall, Column> calls = level.aggregates;
        if (over.isPresent()) {
            if (!level.takesWindows) {
                throw Problem.WINDOWING.with("window functions are not allowed in " + level.clause);
            }
            Collected.Partitioning window = window(resolved(over.get(), 0));
            read.addAll(Reads.of(Lists.join(window.partition(), Lists.map(window.order(), Ordering::value))));
            calls = level.windows.computeIfAbsent(window, key -> new LinkedHashMap<>());
        } else if (!level.takesAggregates) {
            throw Problem.GROUPING.with("aggregate functions are not allowed in " + level.clause);
        } else if (!Collections.disjoint(read, level.aggregates.values())) {
            throw Problem.GROUPING.with("aggregate function calls cannot be nested");
        }
        if (level.windows.values().stream().anyMatch(others -> !Collections.disjoint(read, others.values()))
                || level.series.stream().anyMatch(series -> read.contains(series.column()))) {
            throw Problem.WINDOWING.with(call.name() + " cannot take the result of a window function or a series");
        }
        return calls.computeIfAbsent(
                measure,
                key -> binding.ids()
                        .column(
                                key.function().invokes()
                                        ? call.name()
                                        : key.function().name().toLowerCase(Locale.ROOT),
                                type));
    }

    private Over resolved(Over over, int depth) {
        if (over.base().isEmpty()) {
            return over;
        }
        Map<String, Over> named = scope.collected().namedWindows;
        Over found = named.get(over.base().get());
        if (found == null || depth > named.size()) {
            throw Problem.NO_SUCH_OBJECT
                    .with("window", over.base().get())
                    .hint(Spelling.suggestion(over.base().get(), named.keySet()));
        }
        Over base = resolved(found, depth + 1);
        if (!over.partition().isEmpty()
                || (!over.order().isEmpty() && !base.order().isEmpty())) {
            throw Problem.WINDOWING.with(
                    "cannot override a clause of window \"" + over.base().get() + "\"");
        }
        return new Over(
                Optional.empty(),
                base.partition(),
                Lists.join(base.order(), over.order()),
                over.extent().or(base::extent));
    }

    private Collected.Partitioning window(Over over) {
        List<Ordering> order = order(over.order(), false);
        Frame frame = over.extent()
                .map(extent -> new Frame(
                        extent.unit(),
                        bound(extent.start(), extent.unit(), order),
                        bound(extent.end(), extent.unit(), order),
                        extent.exclusion()))
                .orElse(Frame.DEFAULT);
        Frame.Edge start = frame.start().edge();
        Frame.Edge end = frame.end().edge();
        if (start.compareTo(end) > 0
                || start == Frame.Edge.UNBOUNDED_FOLLOWING
                || end == Frame.Edge.UNBOUNDED_PRECEDING) {
            throw Problem.WINDOWING.with("a frame cannot end before it starts");
        } else if (frame.unit() == Frame.Unit.GROUPS && order.isEmpty()) {
            throw Problem.WINDOWING.with("GROUPS mode requires an ORDER BY clause");
        }
        return new Collected.Partitioning(
                Lists.map(expressions.bind(over.partition()), Coercion::settled), order, frame);
    }

    private Frame.Bound bound(Over.Bound bound, Frame.Unit unit, List<Ordering> order) {
        return new Frame.Bound(bound.edge(), bound.offset().map(expr -> {
            SqlType type = unit == Frame.Unit.RANGE ? distance(order) : SqlType.BIGINT;
            Expression offset = Coercion.typed(expressions.bind(expr), type);
            Literal literal = Folding.valueOf(
                    binding.fold(
                            type.isDecimal() && offset.type().isExact()
                                    ? offset
                                    : Coercion.assign(offset, "offset", type)),
                    "a frame's offset");
            if (literal.value() == null
                    || Values.compare(literal.value(), type.isNumber() ? 0L : new Interval(0, 0, 0)) < 0) {
                throw Problem.BAD_ARGUMENT.with("a frame's offset must not be null or negative");
            }
            return literal;
        }));
    }

    /** The type in which a {@code RANGE} frame measures its order. */
    private static SqlType distance(List<Ordering> order) {
        SqlType key = order.size() == 1 ? order.get(0).value().type() : SqlType.UNKNOWN;
        if (key.isNumber()) {
            return key.isInteger() ? SqlType.BIGINT : key;
        } else if (key.isPointInTime() || key.is(SqlType.Kind.TIME) || key.is(SqlType.Kind.INTERVAL)) {
            return SqlType.INTERVAL;
        }
        throw Problem.WINDOWING.with("RANGE with an offset requires exactly one ORDER BY column, a number or a time");
    }
}
