package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;
import org.agoradb.optimizer.syntax.Limit;
import org.agoradb.optimizer.syntax.Place;
import org.agoradb.optimizer.syntax.Selection;

/** Binds a query. Its plan's columns are the query's, in order and under their names. */
public final class QueryBinder {
    private final Binding binding;
    private final Ids ids;

    public QueryBinder(Binding binding) {
        this.binding = binding;
        ids = binding.ids();
    }

    public Operator query(Selection query, Scope scope) {
        return typed(query, scope, (position, value) -> Coercion.settled(value));
    }

    /** Lets the caller give each result its type, which an untyped literal takes on. */
    public Operator typed(Selection query, Scope scope, BiFunction<Integer, Expression, Expression> typing) {
        if (query instanceof Selection.Scoped scoped) {
            return with(scoped.definitions(), scope, inner -> typed(scoped.body(), inner, typing));
        }
        return Coercion.conform(untyped(query, scope), ids, typing);
    }

    private Operator untyped(Selection query, Scope scope) {
        if (query instanceof Selection.Select select) {
            return new SelectBinder(binding, scope, select)
                    .bind(new Selection.Ordered(select, List.of(), Optional.empty(), Optional.empty(), false));
        } else if (query instanceof Selection.Values values) {
            return values(values.rows(), scope);
        } else if (query instanceof Selection.Combination combination) {
            return combination
                    .place()
                    .blame(() -> combined(
                            combination, Lists.map(combination.operands(), operand -> untyped(operand, scope))));
        } else if (query instanceof Selection.Ordered ordered) {
            return ordered(ordered, scope);
        }
        return query(query, scope);
    }

    private Operator ordered(Selection.Ordered ordered, Scope scope) {
        if (ordered.body() instanceof Selection.Select select) {
            return new SelectBinder(binding, scope, select).bind(ordered);
        } else if (ordered.body() instanceof Selection.Scoped scoped) {
            return with(
                    scoped.definitions(),
                    scope,
                    inner -> ordered(
                            new Selection.Ordered(
                                    scoped.body(),
                                    ordered.order(),
                                    ordered.offset(),
                                    ordered.limit(),
                                    ordered.withTies()),
                            inner));
        }
        Selection.Select all =
                Selection.Select.of(new Expr.Star(List.of(), new Place(0, 0)), new From.Derived(ordered.body(), false));
        return new SelectBinder(binding, scope, all).bind(ordered);
    }

    /** A body, beneath the definitions that it may read. */
    public Operator with(List<Selection.Named> definitions, Scope scope, Function<Scope, Operator> body) {
        if (definitions.isEmpty()) {
            return body.apply(scope);
        }
        Limit.NESTING.check(definitions.size());
        Selection.Named first = definitions.get(0);
        List<Selection.Named> rest = definitions.subList(1, definitions.size());
        if (rest.stream().anyMatch(other -> other.name().equals(first.name()))) {
            throw first.place().mark(Problem.DUPLICATE_ALIAS.with(first.name()));
        }
        Operator plan = first.place()
                .blame(() -> renamed(
                        first.name(),
                        first.recursive() ? recursive(first, scope) : query(first.query(), scope),
                        first.columns()));
        int name = ids.name();
        return new With(
                name,
                plan,
                plan.columns(),
                with(rest, scope.defining(first.name(), new Scope.Definition(name, plan.columns())), body));
    }

    /** The plan with its first columns under these names. */
    public Operator renamed(String table, Operator plan, List<String> names) {
        List<Column> columns = new ArrayList<>(plan.columns());
        FromBinder.checkNames(table, names, columns.size());
        for (int i = 0; i < names.size(); i++) {
            columns.set(i, ids.column(names.get(i), columns.get(i).type()));
        }
        return names.isEmpty() ? plan : new Project(plan, columns, List.copyOf(plan.columns()));
    }

    private Operator recursive(Selection.Named definition, Scope scope) {
        if (!(definition.query() instanceof Selection.Combination union)
                || union.connective() != Selection.Connective.UNION) {
            return query(definition.query(), scope);
        }
        List<Selection> operands = union.operands();
        Operator seed = renamed(
                definition.name(),
                combined(
                        union, Lists.map(operands.subList(0, operands.size() - 1), operand -> untyped(operand, scope))),
                definition.columns());
        int name = ids.name();
        Function<Operator, Operator> stepAfter = previous -> untyped(
                operands.get(operands.size() - 1),
                scope.defining(definition.name(), new Scope.Definition(name, previous.columns())));
        Operator trial = stepAfter.apply(seed);
        long references = trial.all(Reference.class).stream()
                .filter(reference -> reference.name() == name)
                .count();
        if (references == 0) {
            return combined(union, List.of(seed, trial));
        } else if (references > 1
                || trial.all(Aggregate.class).stream()
                        .anyMatch(aggregate ->
                                !aggregate.measures().isEmpty() && Rewriting.references(aggregate, name) > 0)) {
            throw Problem.BAD_RECURSION.with("recursive reference to query \"" + definition.name()
                    + "\" must appear once, and not under an aggregate");
        }
        List<SqlType> types = Lists.map(commonTypes(union, List.of(seed, trial)), QueryBinder::roomToGrow);
        Operator start = converted(seed, types);
        Operator step = converted(stepAfter.apply(start), types);
        return new Recursion(
                name,
                start,
                step,
                List.of(start.columns(), step.columns()),
                !union.all(),
                Lists.map(start.columns(), ids::like));
    }

    /** Each round may add digits and places to a decimal. */
    private static SqlType roomToGrow(SqlType type) {
        if (!type.isDecimal()) {
            return type;
        }
        return type.scale() == 0 ? SqlType.decimal(SqlType.MAX_DIGITS, 0) : SqlType.NUMERIC;
    }

    private Operator combined(Selection.Combination combination, List<Operator> operands) {
        List<SqlType> types = commonTypes(combination, operands);
        List<Operator> inputs = Lists.map(operands, operand -> converted(operand, types));
        if (inputs.size() == 1) {
            return inputs.get(0);
        }
        boolean union = combination.connective() == Selection.Connective.UNION;
        SetOperation.Kind kind =
                SetOperation.Kind.valueOf(combination.connective() + (union || combination.all() ? "_ALL" : ""));
        Operator plan = new SetOperation(
                kind,
                inputs,
                Lists.map(inputs, Operator::columns),
                Lists.map(inputs.get(0).columns(), ids::like));
        return union && !combination.all() ? new Aggregate(plan, plan.columns(), List.of()) : plan;
    }

    private static List<SqlType> commonTypes(Selection.Combination combination, List<Operator> operands) {
        List<List<? extends Expression>> rows = Lists.map(
                operands, operand -> operand instanceof Project project ? project.values() : operand.columns());
        return commonTypes(rows, combination.connective().name());
    }

    private static List<SqlType> commonTypes(List<? extends List<? extends Expression>> rows, String construct) {
        int width = rows.get(0).size();
        if (rows.stream().anyMatch(row -> row.size() != width)) {
            throw Problem.SYNTAX.with("each part of " + construct + " must have the same number of columns");
        }
        return IntStream.range(0, width)
                .mapToObj(i -> Coercion.common(Lists.map(rows, row -> row.get(i)), construct))
                .toList();
    }

    private Operator converted(Operator plan, List<SqlType> types) {
        return Coercion.conform(plan, ids, (i, value) -> Coercion.convert(value, types.get(i)));
    }

    private Operator values(List<List<Expr>> written, Scope scope) {
        ExpressionBinder expressions = new ExpressionBinder(binding, scope.inner(Scope.Sources.NONE)).in("VALUES");
        List<List<Expression>> rows = Lists.map(written, expressions::bind);
        List<SqlType> types = written.get(0).get(0).place().blame(() -> commonTypes(rows, "VALUES"));
        Limit.COLUMNS.check(types.size());
        ValuesTable table = new ValuesTable(
                binding,
                IntStream.range(0, types.size())
                        .mapToObj(i -> ids.column("column" + (i + 1), types.get(i)))
                        .toList());
        rows.forEach(row -> table.add(IntStream.range(0, row.size())
                .mapToObj(i -> Coercion.convert(row.get(i), types.get(i)))
                .toList()));
        return table.plan();
    }
}
