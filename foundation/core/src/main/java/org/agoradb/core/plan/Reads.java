package org.agoradb.core.plan;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;

/** Finds the columns that an expression or a plan reads and does not itself define. */
public final class Reads implements Mapping {
    private final Set<Column> read = new LinkedHashSet<>();
    private final Set<Column> defined = new HashSet<>();

    private Reads() {}

    public static Set<Column> of(Expression expression) {
        return of(List.of(expression));
    }

    public static Set<Column> of(Collection<? extends Expression> expressions) {
        Reads reads = new Reads();
        expressions.forEach(reads::expression);
        return reads.result();
    }

    /** The columns of enclosing queries that a plan reads; empty when it is not correlated. */
    public static Set<Column> outside(Operator plan) {
        Reads reads = new Reads();
        reads.input(plan);
        return reads.result();
    }

    @Override
    public Operator input(Operator input) {
        if (!(input instanceof Join || input instanceof Filter)) {
            defined.addAll(input.columns());
        }
        if (input instanceof Operator.Match match) {
            match.pattern().measures().forEach(measure -> defined.add(measure.column()));
        }
        input.map(this);
        return input;
    }

    @Override
    public Expression expression(Expression expression) {
        if (expression instanceof Column column) {
            read.add(column);
        } else if (expression instanceof Subquery) {
            expression.map(this);
        } else {
            expression.operands().forEach(this::expression);
        }
        return expression;
    }

    private Set<Column> result() {
        read.removeAll(defined);
        return read;
    }
}
