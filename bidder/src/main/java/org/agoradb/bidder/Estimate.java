package org.agoradb.bidder;

import java.time.Duration;
import org.agoradb.bidder.pricing.Job;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;

/**
 * What a task would take here. Reading and sending add to its delay, but are priced by the byte and not as CPU time.
 */
record Estimate(Duration delay, Job.Usage usage) {
    private static final double SECONDS_TO_START = 0.002;
    private static final double SECONDS_TO_PREPARE_AN_OPERATOR = 0.001;
    private static final double ROWS_PER_SECOND = 100e6;
    private static final double BYTES_READ_PER_SECOND = 4e9;
    private static final double BYTES_SENT_PER_SECOND = 200e6;

    /** Estimates for wide joins can be astronomical, and delays must still add up without overflow. */
    private static final double MOST_SECONDS = 1e6;

    static Estimate of(Task task, Statistics statistics, double load) {
        long operators = task.plan().all(Operator.class).stream()
                .filter(operator -> !(operator instanceof Project))
                .count();
        return of(operators, Effort.of(task, statistics), load);
    }

    /** A task shares the cores with those already running, of which there are {@code load} for each core. */
    static Estimate of(long operators, Effort effort, double load) {
        double computing = operators * SECONDS_TO_PREPARE_AN_OPERATOR + effort.rowsProcessed() / ROWS_PER_SECOND;
        double moving = effort.bytesRead() / BYTES_READ_PER_SECOND + effort.bytesSent() / BYTES_SENT_PER_SECOND;
        double delay = bounded((SECONDS_TO_START + computing + moving) * (1 + load));
        return new Estimate(
                Duration.ofNanos(Math.round(delay * 1e9)),
                new Job.Usage(bounded(computing * (1 + load)), effort.bytesRead(), effort.bytesSent()));
    }

    private static double bounded(double seconds) {
        return seconds < MOST_SECONDS ? seconds : MOST_SECONDS;
    }
}
