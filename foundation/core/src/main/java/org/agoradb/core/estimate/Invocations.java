package org.agoradb.core.estimate;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.RoutineUse;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;

/** How often a task is expected to call users' functions. */
public final class Invocations {
    private final Estimator estimator;
    private final Uptake uptake;
    private final Operator plan;

    private Invocations(Operator plan, Estimator estimator, Uptake uptake) {
        this.plan = plan;
        this.estimator = estimator;
        this.uptake = uptake;
    }

    public static Map<Routine, Double> of(Task task, Statistics statistics) {
        if (task.routines().isEmpty()) {
            return Map.of();
        }
        Estimator estimator = new Estimator(statistics);
        return of(task.plan(), estimator, new Uptake(task.plan(), 1, estimator));
    }

    static Map<Routine, Double> of(Operator plan, Estimator estimator, Uptake uptake) {
        Invocations counter = new Invocations(plan, estimator, uptake);
        Map<Routine, Double> calls = new LinkedHashMap<>();
        RoutineUse.in(plan).forEach(use -> calls.merge(use.routine(), counter.calls(use.operator()), Double::sum));
        return calls;
    }

    private double calls(Operator operator) {
        double rows = operator.inputs().isEmpty() ? 1 : taken(operator);
        return Reads.outside(operator).isEmpty() ? rows : rows * repeats(operator);
    }

    /** A join's condition is taken to be computed for each row of its sides, or of its result if those are more. */
    private double taken(Operator operator) {
        double rows = operator.inputs().stream().mapToDouble(this::rows).sum();
        return operator instanceof Join ? Math.max(rows, rows(operator)) : rows;
    }

    /** What is correlated runs once for each row of the input that gives it its columns. */
    private double repeats(Operator correlated) {
        Set<Column> outer = Reads.outside(correlated);
        return plan.all(Operator.class).stream()
                .filter(operator -> operator.all(Operator.class).contains(correlated))
                .flatMap(operator -> operator.inputs().stream())
                .filter(input -> !Collections.disjoint(input.columns(), outer)
                        && !input.all(Operator.class).contains(correlated))
                .mapToDouble(this::rows)
                .max()
                .orElse(1);
    }

    private double rows(Operator operator) {
        return uptake.of(operator) * estimator.rows(operator);
    }
}
