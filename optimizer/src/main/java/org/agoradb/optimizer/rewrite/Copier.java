package org.agoradb.optimizer.rewrite;

import java.util.HashMap;
import java.util.Map;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.With;

/** Copies a plan that is not correlated, with new columns and names, so that it can stand beside the original. */
public final class Copier implements Mapping {
    private final Ids ids;
    private final Map<Column, Column> columns = new HashMap<>();
    private final Map<Integer, Integer> names = new HashMap<>();

    public Copier(Ids ids) {
        this.ids = ids;
    }

    @Override
    public Operator input(Operator input) {
        if (input instanceof With with) {
            With copy = (With) defining(with.name(), with);
            return new With(name(with.name()), copy.definition(), copy.sources(), copy.body());
        } else if (input instanceof Recursion recursion) {
            Recursion copy = (Recursion) defining(recursion.name(), recursion);
            return new Recursion(
                    name(recursion.name()), copy.seed(), copy.step(), copy.sources(), copy.distinct(), copy.columns());
        }
        return input instanceof Reference reference
                ? new Reference(name(reference.name()), columns(reference.columns()))
                : input.map(this);
    }

    @Override
    public Expression expression(Expression expression) {
        return expression.map(this);
    }

    @Override
    public Column column(Column column) {
        return columns.computeIfAbsent(column, ids::like);
    }

    private Operator defining(int name, Operator operator) {
        names.put(name, ids.name());
        return operator.map(this);
    }

    /** What the plan names without defining it keeps its name. */
    private int name(int original) {
        return names.getOrDefault(original, original);
    }
}
