package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Lists;
import org.jspecify.annotations.Nullable;

/**
 * Builds the plan of a {@code VALUES} list. Its constants go in one table, however many rows it has; the few values
 * that must be computed are laid over that, by row number.
 */
public final class ValuesTable {
    private final Binding binding;
    private final List<Column> columns;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    /** By position, each computed value and the numbers of the rows that have it. */
    private final Map<Integer, Map<Expression, List<Expression>>> computed = new HashMap<>();

    public ValuesTable(Binding binding, List<Column> columns) {
        this.binding = binding;
        this.columns = columns;
    }

    public int size() {
        return rows.size();
    }

    /** Each value has its column's type. */
    public void add(List<Expression> values) {
        List<@Nullable Object> row = new ArrayList<>(values.size());
        for (Expression written : values) {
            Expression value = binding.fold(written);
            if (!(value instanceof Literal)) {
                computed.computeIfAbsent(row.size(), position -> new LinkedHashMap<>())
                        .computeIfAbsent(value, key -> new ArrayList<>())
                        .add(Literal.of(rows.size()));
            }
            row.add(value instanceof Literal literal ? literal.value() : null);
        }
        rows.add(row);
    }

    public Operator plan() {
        if (computed.isEmpty()) {
            return new Constants(columns, rows);
        }
        Column number = binding.ids().column("row", SqlType.INTEGER);
        List<Column> constants = Lists.map(columns, binding.ids()::like);
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i).add((long) i);
        }
        List<Expression> values = new ArrayList<>(constants);
        computed.forEach((position, numbersByValue) -> {
            List<Expression> branches = new ArrayList<>();
            numbersByValue.forEach((value, numbers) -> branches.addAll(List.of(
                    new Call(ScalarFunction.IN, SqlType.BOOLEAN, Lists.join(List.of(number), numbers)), value)));
            branches.add(constants.get(position));
            values.set(
                    position,
                    new Call(ScalarFunction.CASE, columns.get(position).type(), branches));
        });
        return new Project(new Constants(Lists.join(constants, List.of(number)), rows), columns, values);
    }
}
