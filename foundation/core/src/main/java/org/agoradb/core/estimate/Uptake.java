package org.agoradb.core.estimate;

import java.util.IdentityHashMap;
import java.util.List;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;

/** The share of each operator's rows that is ever computed, when whatever reads a plan stops before their end. */
final class Uptake {
    /** An engine works in vectors, and computes no fewer rows than this. */
    private static final double LEAST_ROWS = 2048;

    private final Estimator estimator;
    private final IdentityHashMap<Operator, Double> shares = new IdentityHashMap<>();

    /** {@code share} of the plan's own rows is read. */
    Uptake(Operator plan, double share, Estimator estimator) {
        this.estimator = estimator;
        descend(plan, share);
    }

    double of(Operator operator) {
        return shares.getOrDefault(operator, 1.0);
    }

    private void descend(Operator operator, double share) {
        if (share < 1) {
            shares.put(operator, share);
        }
        List<Operator> inputs = operator.inputs();
        for (int i = 0; i < inputs.size(); i++) {
            descend(inputs.get(i), ofInput(operator, i, share));
        }
    }

    /** Groups, orders, windows and a join's right side take all their input before they give a row. */
    private double ofInput(Operator operator, int input, double share) {
        if (operator instanceof Sort sort && sort.keys().isEmpty()) {
            double wanted = Math.max(LEAST_ROWS, (double) sort.offset() + share * estimator.rows(sort));
            double offered = estimator.rows(sort.input());
            return wanted < offered ? wanted / offered : 1;
        }
        boolean streams = operator instanceof Filter
                || operator instanceof Project
                || (operator instanceof Join && input == 0)
                || (operator instanceof SetOperation set && set.kind() == SetOperation.Kind.UNION_ALL);
        return streams ? share : 1;
    }
}
