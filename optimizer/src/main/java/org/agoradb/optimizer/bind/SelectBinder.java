package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Collected.Ordering;
import org.agoradb.optimizer.bind.Scope.Field;
import org.agoradb.optimizer.rewrite.Computed;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Limit;
import org.agoradb.optimizer.syntax.Selection;

/** Binds one {@code SELECT} with its order and limits, and stacks its clauses in the order in which they apply. */
public final class SelectBinder {
    private final Binding binding;
    private final Selection.Select select;
    private final Scope outer;
    private final Scope scope;
    private final ExpressionBinder expressions;
    private final Operator from;

    SelectBinder(Binding binding, Scope outer, Selection.Select select) {
        this.binding = binding;
        this.select = select;
        this.outer = outer;
        FromBinder.Input input = new FromBinder(binding, outer).product(FromBinder.Input.NONE, select.from());
        from = input.plan();
        scope = outer.inner(input.sources());
        scope.collected().namedWindows.putAll(select.windows());
        expressions = new ExpressionBinder(binding, scope);
    }

    /** A select list or {@code RETURNING}, with its stars spelled out. */
    public static List<Field> results(List<Selection.Item> items, Binding binding, Scope scope) {
        List<Field> results = new ArrayList<>();
        for (Selection.Item item : items) {
            if (item.value() instanceof Expr.Star star) {
                results.addAll(star.place().blame(() -> scope.fields(star.qualifier())));
            } else {
                Expression value = new ExpressionBinder(binding, scope).bind(item.value());
                results.add(new Field(
                        item.alias().or(() -> name(item.value(), value)).orElse("?column?"), value));
            }
            Limit.COLUMNS.check(results.size());
        }
        return results;
    }

    private static Optional<String> name(Expr expr, Expression value) {
        if (expr instanceof Expr.Name name) {
            return Optional.of(name.last());
        } else if (expr instanceof Expr.Invocation invocation) {
            return Optional.of(invocation.name());
        } else if (expr instanceof Expr.Cast cast) {
            return name(cast.operand(), value)
                    .or(() -> Optional.of(cast.type().kind().name().toLowerCase(Locale.ROOT)));
        } else if (expr instanceof Expr.Scalar && value instanceof Subquery subquery) {
            return Optional.of(subquery.results().get(0).name());
        }
        return expr instanceof Expr.Case || expr instanceof Expr.Exists
                ? Optional.of(expr instanceof Expr.Case ? "case" : "exists")
                : Optional.empty();
    }

    Operator bind(Selection.Ordered ordered) {
        Collected collected = scope.collected();
        Operator plan = Conditions.filter(
                from,
                select.where().map(expressions.in("WHERE")::condition).stream().toList());
        collected.enter("SELECT", true, true);
        List<Field> results = results(select.items(), binding, scope);
        List<Ordering> order = Lists.map(
                ordered.order(),
                key -> new Ordering(key(key.value(), results, "ORDER BY"), key.descending(), key.nullsFirst()));
        List<Expression> distinctOn = Lists.map(select.distinctOn(), key -> key(key, results, "DISTINCT ON"));
        collected.enter("HAVING", true, false);
        Optional<Expression> having = select.having().map(expressions::condition);
        collected.enter("GROUP BY", false, false);
        IdentityHashMap<Expr, Expression> keys = new IdentityHashMap<>();
        List<List<Expression>> sets = Lists.map(
                select.groupingSets(),
                set -> Lists.map(set, key -> keys.computeIfAbsent(key, written -> groupKey(written, results))));

        UnaryOperator<Expression> lift = UnaryOperator.identity();
        if (!sets.isEmpty() || having.isPresent() || !collected.aggregates.isEmpty()) {
            Grouping grouping = new Grouping(binding.ids(), scope, plan, sets);
            lift = grouping::lift;
            // Lifting can add keys that the written ones determine, so everything is lifted once before grouping.
            Stream.of(
                            Lists.map(results, Field::value),
                            Lists.map(order, Ordering::value),
                            distinctOn,
                            having.stream().toList(),
                            windowInputs())
                    .flatMap(List::stream)
                    .forEach(grouping::lift);
            plan = Conditions.filter(grouping.plan(), having.map(lift).stream().toList());
        }
        plan = windows(plan, lift);
        if (!select.distinct()
                && order.isEmpty()
                && ordered.limit().isEmpty()
                && ordered.offset().isEmpty()) {
            return output(plan, results, lift);
        }
        return finished(plan, lift, results, order, distinctOn, ordered);
    }

    private Operator finished(
            Operator input,
            UnaryOperator<Expression> lift,
            List<Field> results,
            List<Ordering> order,
            List<Expression> distinctOn,
            Selection.Ordered ordered) {
        Computed computed = new Computed(binding.ids(), input);
        Function<Expression, Column> column = value -> computed.column(lift.apply(Coercion.settled(value)));
        List<Column> shown = Lists.map(results, result -> column.apply(result.value()));
        List<SortKey> keys = Ordering.keys(order, column);
        List<Column> partition = Lists.map(distinctOn, column);
        Operator plan = computed.plan();
        Ranking ranking = new Ranking(binding.ids());
        if (!partition.isEmpty()) {
            if (!keys.stream()
                    .map(SortKey::column)
                    .distinct()
                    .limit(Set.copyOf(partition).size())
                    .allMatch(partition::contains)) {
                throw Problem.BAD_COLUMN_REFERENCE.with(
                        "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
            }
            plan = ranking.firstOfEach(plan, partition, keys, Literal.FALSE);
        } else if (select.distinct()) {
            if (!keys.stream().allMatch(key -> shown.contains(key.column()))) {
                throw Problem.BAD_COLUMN_REFERENCE.with(
                        "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
            }
            plan = new Aggregate(plan, shown.stream().distinct().toList(), List.of());
        }
        return output(
                ranking.sorted(
                        plan,
                        keys,
                        count(ordered.offset(), "OFFSET"),
                        count(ordered.limit(), "LIMIT"),
                        ordered.withTies()),
                results,
                column::apply);
    }

    private Operator output(Operator input, List<Field> results, UnaryOperator<Expression> value) {
        List<Expression> values = Lists.map(results, result -> value.apply(result.value()));
        return new Project(
                input,
                IntStream.range(0, values.size())
                        .mapToObj(i -> binding.ids()
                                .column(results.get(i).name(), values.get(i).type()))
                        .toList(),
                values);
    }

    private Expression count(Optional<Expr> written, String clause) {
        ExpressionBinder binder = new ExpressionBinder(binding, outer.inner(Scope.Sources.NONE)).in(clause);
        return written.map(expr -> expr.place().blame(() -> {
                    Expression count = binding.fold(Coercion.assign(binder.bind(expr), clause, SqlType.BIGINT));
                    if (count instanceof Literal literal && literal.value() instanceof Long rows && rows < 0) {
                        throw Problem.BAD_ROW_COUNT.with(clause);
                    }
                    return count;
                }))
                .orElse(Literal.nullOf(SqlType.BIGINT));
    }

    /** An input column's name comes before a result's here, the other way round from {@code ORDER BY}. */
    private Expression groupKey(Expr expr, List<Field> results) {
        Expression key = expr instanceof Expr.Name name && scope.hasOwn(name.last())
                ? expressions.bind(expr)
                : key(expr, results, "GROUP BY");
        Collected collected = scope.collected();
        Set<Column> read = Reads.of(key);
        if (!Collections.disjoint(read, collected.aggregates.values())
                || collected.windows.values().stream().anyMatch(calls -> !Collections.disjoint(read, calls.values()))
                || collected.series.stream().anyMatch(series -> read.contains(series.column()))) {
            throw expr.place()
                    .mark(Problem.GROUPING.with("aggregate, window and series functions are not allowed in GROUP BY"));
        }
        return key;
    }

    /** A result by its position or name, or else an expression. */
    private Expression key(Expr expr, List<Field> results, String clause) {
        if (expr instanceof Expr.Constant constant) {
            if (constant.value() instanceof Long position && position >= 1 && position <= results.size()) {
                return Coercion.settled(results.get(position.intValue() - 1).value());
            }
            throw expr.place()
                    .mark(Problem.BAD_COLUMN_REFERENCE.with(
                            clause + " position " + constant.value() + " is not in select list"));
        }
        Optional<Field> named = expr instanceof Expr.Name name
                        && name.qualifier().isEmpty()
                ? expr.place()
                        .blame(() -> Scope.find(results.stream().distinct().toList(), name.last()))
                : Optional.empty();
        return Coercion.settled(named.map(Field::value).orElseGet(() -> expressions.bind(expr)));
    }

    private List<Expression> windowInputs() {
        List<Expression> inputs = new ArrayList<>();
        scope.collected().windows.forEach((window, calls) -> {
            inputs.addAll(Lists.join(window.partition(), Lists.map(window.order(), Ordering::value)));
            calls.keySet().forEach(call -> inputs.addAll(Lists.join(call.arguments(), List.of(call.filter()))));
        });
        scope.collected().series.forEach(series -> inputs.addAll(series.arguments()));
        return inputs;
    }

    private Operator windows(Operator input, UnaryOperator<Expression> lift) {
        Operator plan = input;
        for (Map.Entry<Collected.Partitioning, Map<Collected.SetCall, Column>> entry :
                scope.collected().windows.entrySet()) {
            Computed computed = new Computed(binding.ids(), plan);
            Function<Expression, Column> column = value -> computed.column(lift.apply(value));
            Collected.Partitioning window = entry.getKey();
            List<Column> partition = Lists.map(window.partition(), column);
            List<SortKey> order = Ordering.keys(window.order(), column);
            List<Measure> measures = entry.getValue().entrySet().stream()
                    .map(call -> call.getKey().measure(call.getValue(), column))
                    .toList();
            plan = new Window(computed.plan(), partition, order, window.frame(), measures);
        }
        for (Series series : scope.collected().series) {
            plan = new Join(
                    Join.Kind.INNER,
                    plan,
                    new Series(series.column(), Lists.map(series.arguments(), lift)),
                    Literal.TRUE);
        }
        return plan;
    }
}
