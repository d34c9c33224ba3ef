package org.agoradb.optimizer.plan;

import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;

/** Measures how deeply a plan's operators and expressions nest. */
final class Depth implements Mapping {
    private int current;
    private int greatest;

    private Depth() {}

    static int of(Operator plan) {
        Depth depth = new Depth();
        depth.input(plan);
        return depth.greatest;
    }

    @Override
    public Operator input(Operator input) {
        greatest = Math.max(greatest, ++current);
        input.map(this);
        current--;
        return input;
    }

    @Override
    public Expression expression(Expression expression) {
        greatest = Math.max(greatest, ++current);
        expression.map(this);
        current--;
        return expression;
    }
}
