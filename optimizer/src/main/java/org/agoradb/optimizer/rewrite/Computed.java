package org.agoradb.optimizer.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;

/** Adds columns to an operator, for those above it that take columns and not expressions. */
public final class Computed {
    private final Ids ids;
    private final Operator input;
    private final List<Column> columns;
    private final List<Expression> values;
    private final Map<Expression, Column> known = new HashMap<>();

    public Computed(Ids ids, Operator input) {
        this.ids = ids;
        this.input = input;
        columns = new ArrayList<>(input.columns());
        values = new ArrayList<>(columns);
        columns.forEach(column -> known.put(column, column));
    }

    /** The column that has this value, added if there is none. */
    public Column column(Expression value) {
        return known.computeIfAbsent(value, this::fresh);
    }

    public Column fresh(Expression value) {
        Column column = ids.column(value instanceof Column named ? named.name() : "expr", value.type());
        columns.add(column);
        values.add(value);
        return column;
    }

    public Operator plan() {
        return columns.size() == input.columns().size()
                ? input
                : new Project(input, List.copyOf(columns), List.copyOf(values));
    }
}
