package org.agoradb.optimizer.change;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Coercion;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.QueryBinder;
import org.agoradb.optimizer.bind.Ranking;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.bind.ValuesTable;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Selection;
import org.agoradb.optimizer.syntax.Statement;
import org.jspecify.annotations.Nullable;

/** The rows that an {@code INSERT} proposes: a value for each of the table's columns, defaults and numbers included. */
final class NewRows {
    private final Binding binding;
    private final Target target;
    private final Statement.Insert insert;
    private final List<? extends List<? extends @Nullable Object>> batch;
    private final List<ColumnDefinition> given;
    private boolean takesNumbers;

    NewRows(
            Binding binding,
            Target target,
            Statement.Insert insert,
            List<? extends List<? extends @Nullable Object>> batch) {
        this.binding = binding;
        this.target = target;
        this.insert = insert;
        this.batch = batch;
        given = insert.columns().isEmpty() ? target.table().columns() : target.named(insert.columns());
        target.require(Privilege.INSERT, insert.source().isEmpty() ? List.of() : given);
    }

    /** Whether the plan that was made gives any identity column its next number. */
    boolean takesNumbers() {
        return takesNumbers;
    }

    /** {@code first} is the value of the table's counter for the first row. */
    Operator plan(Scope scope, long first) {
        Selection source = insert.source().orElse(new Selection.Values(List.of(List.of())));
        return source instanceof Selection.Values values
                ? listed(values.rows(), scope, first)
                : selected(source, scope, first);
    }

    private Operator listed(List<List<Expr>> rows, Scope scope, long first) {
        List<ColumnDefinition> columns = target.table().columns();
        List<Integer> positions = Lists.map(columns, given::indexOf);
        ExpressionBinder expressions = new ExpressionBinder(binding, scope.inner(Scope.Sources.NONE)).in("VALUES");
        ValuesTable table = new ValuesTable(binding, target.newColumns());
        for (int round = 0; round < Math.max(1, batch.size()); round++) {
            if (!batch.isEmpty()) {
                binding.use(batch.get(round));
            }
            for (List<Expr> row : rows) {
                checkWidth(row.size(), rows.get(0).size());
                List<Expression> values = new ArrayList<>(columns.size());
                for (ColumnDefinition column : columns) {
                    int position = positions.get(values.size());
                    Expr written = position < 0 || position >= row.size() ? null : row.get(position);
                    values.add(
                            written == null || written instanceof Expr.Default
                                    ? missing(column, () -> new Literal(SqlType.BIGINT, first + table.size()))
                                    : written.place().blame(() -> supplied(column, expressions.bind(written))));
                }
                table.add(values);
            }
        }
        return table.plan();
    }

    private Operator selected(Selection query, Scope scope, long first) {
        Operator rows = new QueryBinder(binding)
                .typed(query, scope, (i, value) -> i < given.size() ? supplied(given.get(i), value) : value);
        checkWidth(rows.columns().size(), rows.columns().size());
        Window numbered = new Ranking(binding.ids()).numbered(rows, List.of(), List.of());
        List<Expression> values = Lists.map(target.table().columns(), column -> {
            int position = given.indexOf(column);
            return position >= 0 && position < rows.columns().size()
                    ? rows.columns().get(position)
                    : missing(column, () -> arithmetic(ScalarFunction.ADD, Ranking.rank(numbered), first - 1));
        });
        return new Project(takesNumbers ? numbered : rows, target.newColumns(), values);
    }

    private void checkWidth(int width, int expected) {
        if (width != expected) {
            throw Problem.SYNTAX.with("VALUES lists must all be the same length");
        } else if (width > given.size()) {
            throw Problem.SYNTAX.with("INSERT has more expressions than target columns");
        } else if (width < insert.columns().size()) {
            throw Problem.SYNTAX.with("INSERT has more target columns than expressions");
        }
    }

    private Expression supplied(ColumnDefinition column, Expression value) {
        if (!insert.overriding()
                && column.identity().isPresent()
                && column.identity().get().always()) {
            throw Problem.GENERATED_ALWAYS.with(column.name()).hint("Use OVERRIDING SYSTEM VALUE to override.");
        }
        return Coercion.assign(value, column.name(), column.type());
    }

    private Expression missing(ColumnDefinition column, Supplier<Expression> counter) {
        if (column.identity().isEmpty()) {
            return Target.defaultOf(column);
        }
        takesNumbers = true;
        ColumnDefinition.Identity identity = column.identity().get();
        return Coercion.convert(
                arithmetic(
                        ScalarFunction.ADD,
                        arithmetic(ScalarFunction.MULTIPLY, counter.get(), identity.increment()),
                        identity.start()),
                column.type());
    }

    private static Expression arithmetic(ScalarFunction function, Expression left, long right) {
        return new Call(function, SqlType.BIGINT, left, new Literal(SqlType.BIGINT, right));
    }
}
