package org.agoradb.core.estimate;

import java.util.stream.Stream;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;

/**
 * The work in a task, in units that a bidder can time and price.
 *
 * @param rowsProcessed the rows that all of its operators together take in
 */
public record Effort(double rowsProcessed, double bytesRead, double rowsSent, double bytesSent) {
    public static Effort of(Task task, Statistics statistics) {
        Estimator estimator = new Estimator(statistics);
        double rows = estimator.rows(task.plan());
        double processed = task.plan().all(Operator.class).stream()
                .filter(operator -> !(operator instanceof Project))
                .flatMap(operator -> operator.inputs().isEmpty() ? Stream.of(operator) : operator.inputs().stream())
                .mapToDouble(estimator::rows)
                .sum();
        double read = task.scans().stream().mapToDouble(estimator::bytes).sum();
        int copies = task.output().key().isPresent()
                ? 1
                : Math.max(1, task.output().routes().size());
        return new Effort(processed, read, rows * copies, estimator.bytes(task.plan()) * copies);
    }
}
