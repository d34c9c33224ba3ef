package org.agoradb.optimizer.change;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.CheckDefinition;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Coercion;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.bind.SelectBinder;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Statement;

/** The table that a statement changes, and the rules that its rows must follow. */
final class Target {
    private final Binding binding;
    private final Statement.Write write;
    private final TableDefinition table;

    Target(Binding binding, Statement.Write write) {
        this.binding = binding;
        this.write = write;
        table = binding.table(write.table());
    }

    /** A read of the table: its rows' values, and the fragment and id that address each. */
    record Existing(Scan scan, List<Column> values, List<Column> address, Scope.Sources sources) {}

    TableDefinition table() {
        return table;
    }

    Existing read() {
        Scan scan = new Relations(binding).scan(table, true);
        List<Column> values = scan.columns().subList(0, table.columns().size());
        return new Existing(
                scan,
                values,
                scan.columns().subList(values.size(), scan.columns().size()),
                Scope.Sources.of(write.alias(), values));
    }

    List<Column> newColumns() {
        return Lists.map(table.columns(), column -> binding.ids().column(column.name(), column.type()));
    }

    /** The columns of these names, none twice. */
    List<ColumnDefinition> named(List<Expr.Name> names) {
        Set<String> seen = new HashSet<>();
        return Lists.map(names, name -> {
            if (!seen.add(name.last())) {
                throw name.place().mark(Problem.DUPLICATE_COLUMN.with(name));
            }
            return Relations.column(table, name);
        });
    }

    void require(Privilege privilege, List<ColumnDefinition> columns) {
        binding.rights().require(privilege, table, Lists.map(columns, ColumnDefinition::id));
    }

    /** Gives back an expression, if the user may select what it reads of a {@code row} of the table. */
    Expression readable(Expression expression, List<Column> row) {
        List<ColumnDefinition> read = binding.rights().superuser()
                ? List.of()
                : Reads.of(expression).stream()
                        .filter(row::contains)
                        .map(column -> table.columns().get(row.indexOf(column)))
                        .toList();
        if (!read.isEmpty()) {
            require(Privilege.SELECT, read);
        }
        return expression;
    }

    static Expression defaultOf(ColumnDefinition column) {
        return column.defaultValue().orElse(Literal.nullOf(column.type()));
    }

    /** A row's values after the assignments. */
    List<Expression> assigned(List<Column> old, List<Statement.Assignment> assignments, ExpressionBinder expressions) {
        List<Expression> values = new ArrayList<>(old);
        List<ColumnDefinition> columns = named(Lists.map(assignments, Statement.Assignment::column));
        require(Privilege.UPDATE, columns);
        for (int i = 0; i < columns.size(); i++) {
            ColumnDefinition column = columns.get(i);
            Expr value = assignments.get(i).value();
            values.set(table.position(column.id()), value.place().blame(() -> {
                if (value instanceof Expr.Default && column.identity().isPresent()) {
                    throw Problem.NOT_SUPPORTED.with("renumbering an identity column");
                } else if (column.identity()
                        .filter(ColumnDefinition.Identity::always)
                        .isPresent()) {
                    throw Problem.GENERATED_ALWAYS.with(column.name());
                }
                return value instanceof Expr.Default
                        ? defaultOf(column)
                        : readable(
                                Coercion.assign(expressions.in("UPDATE").open(value), column.name(), column.type()),
                                old);
            }));
        }
        return values;
    }

    /**
     * The rows of a change, in the layout that {@link Change} describes.
     *
     * @param row the values that {@code RETURNING} sees, which are also stored if {@code stores}
     * @param others what else {@code RETURNING} may name
     */
    Operator affected(
            Operator input,
            List<Column> address,
            List<? extends Expression> row,
            boolean stores,
            Scope scope,
            Scope.Sources others) {
        List<Column> columns = newColumns();
        Operator rows = new Project(input, Lists.join(input.columns(), columns), Lists.join(input.columns(), row));
        Scope returning = scope.inner(Scope.Sources.of(write.alias(), columns).and(others));
        new ExpressionBinder(binding, returning).in("RETURNING");
        List<Scope.Field> returned = SelectBinder.results(write.returning(), binding, returning);
        List<Expression> values = Lists.join(address, stores ? checked(columns) : List.of());
        List<Column> results = new ArrayList<>(Lists.map(
                values,
                value -> binding.ids()
                        .column(value instanceof Column column ? column.name() : "checked", value.type())));
        for (Scope.Field field : returned) {
            values.add(Coercion.padded(Coercion.settled(readable(field.value(), columns))));
            results.add(binding.ids()
                    .column(field.name(), values.get(values.size() - 1).type()));
        }
        return new Project(rows, results, values);
    }

    /** The same rows, each of which fails if it breaks a check. */
    Operator checked(Operator rows) {
        return new Project(rows, newColumns(), checked(rows.columns()));
    }

    /** The checks ride on the first value: a filter might be moved to rows that the statement does not change. */
    private List<Expression> checked(List<Column> row) {
        Map<Column, Expression> byId = Rewriting.pairs(
                Lists.map(table.columns(), column -> new Column(column.id(), column.name(), column.type())), row);
        List<Expression> values = new ArrayList<>(row);
        SqlType type = row.get(0).type();
        List<Expression> branches = new ArrayList<>();
        for (CheckDefinition check : table.checks()) {
            branches.add(Conditions.not(Rewriting.substitute(check.condition(), byId)));
            branches.add(Call.failing(Problem.CHECK_VIOLATION.with(table.name().name(), check.name()), type));
        }
        if (!branches.isEmpty()) {
            values.set(0, new Call(ScalarFunction.CASE, type, Lists.join(branches, List.of(row.get(0)))));
        }
        return values;
    }
}
