package org.agoradb.optimizer.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Reads;

/** A tree of inner joins, taken apart into tables that may be joined in any order and the conditions between them. */
public record InnerJoins(List<Operator> tables, List<Expression> conditions, Set<Column> columns) {
    public static boolean isPlain(Operator operator) {
        return operator instanceof Join join && join.kind() == Join.Kind.INNER && !join.isLateral();
    }

    /** Anything but an inner join, or a filter on one, is a single table. */
    public static InnerJoins of(Operator plan) {
        InnerJoins joins = new InnerJoins(new ArrayList<>(), new ArrayList<>(), Set.copyOf(plan.columns()));
        joins.add(plan);
        return joins;
    }

    /** Whether, of all the tables' columns, the condition reads no others than these. */
    public boolean readsOnly(Expression condition, Set<Column> allowed) {
        return Reads.of(condition).stream().allMatch(column -> allowed.contains(column) || !columns.contains(column));
    }

    private void add(Operator operator) {
        boolean filtersJoin = operator instanceof Filter filter && isPlain(filter.input());
        if (filtersJoin || isPlain(operator)) {
            operator.inputs().forEach(this::add);
            conditions.addAll(Conditions.conjuncts(operator.expressions().get(0)));
        } else {
            tables.add(operator);
        }
    }
}
