package org.agoradb.optimizer.define;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.agoradb.core.command.Definition;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.CheckDefinition;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.plan.Planner;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/** Works out what a table's new definition asks of the rows that it already has. */
final class Alterations {
    private final Binding binding;
    private final Planner planner;

    Alterations(Binding binding, Planner planner) {
        this.binding = binding;
        this.planner = planner;
    }

    Definition of(TableDefinition before, TableDefinition after) {
        Scan scan = new Relations(binding).scan(before, false);
        Map<Integer, Object> fills = new HashMap<>();
        Map<Column, Expression> row = new HashMap<>();
        List<Expression> faults = new ArrayList<>();
        for (ColumnDefinition column : after.columns()) {
            int position = scan.columnIds().indexOf(column.id());
            Expression value = position >= 0 ? scan.columns().get(position) : fill(column);
            row.put(new Column(column.id(), column.name(), column.type()), value);
            if (value instanceof Literal literal && literal.value() != null) {
                fills.put(column.id(), literal.value());
            } else if (column.notNull()
                    && (position < 0 || !before.column(column.id()).notNull())) {
                faults.addAll(List.of(
                        Conditions.test(ScalarFunction.IS_NULL, value),
                        failure(Problem.NULL_VIOLATION.with(
                                column.name(), after.name().name()))));
            }
        }
        for (CheckDefinition check : after.checks()) {
            if (!before.checks().contains(check)) {
                faults.addAll(List.of(
                        Conditions.not(Rewriting.substitute(check.condition(), row)),
                        failure(Problem.CHECK_VIOLATION.with(after.name().name(), check.name()))));
            }
        }
        return new Definition.AlterTable(
                before, after, fills, faults.isEmpty() ? Optional.empty() : Optional.of(validation(scan, faults)));
    }

    private Literal fill(ColumnDefinition column) {
        Expression value = binding.fold(column.defaultValue().orElse(Literal.nullOf(column.type())));
        return Folding.constant(value)
                .filter(constant -> column.identity().isEmpty())
                .orElseThrow(() -> Problem.NOT_SUPPORTED
                        .with("adding a column whose value must be computed for each row")
                        .hint("Add it without a default, fill it with UPDATE, then set its default."));
    }

    private static Expression failure(AgoraException error) {
        return Call.failing(error, SqlType.BOOLEAN);
    }

    /** {@code faults} holds each condition and the failure that it brings. Only a row that meets one is looked at. */
    private Query validation(Scan scan, List<Expression> faults) {
        Expression faulty = Conditions.or(IntStream.range(0, faults.size() / 2)
                .mapToObj(i -> faults.get(2 * i))
                .toList());
        Operator first = new Sort(new Filter(scan, faulty), List.of(), 0, OptionalLong.of(1));
        Expression verdict = new Call(ScalarFunction.CASE, SqlType.BOOLEAN, Lists.join(faults, List.of(Literal.TRUE)));
        return planner.query(
                new Project(first, List.of(binding.ids().column("valid", SqlType.BOOLEAN)), List.of(verdict)));
    }
}
