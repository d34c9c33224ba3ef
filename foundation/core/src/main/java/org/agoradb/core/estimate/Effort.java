package org.agoradb.core.estimate;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;

/**
 * The work in a task, in units that a bidder can time and price.
 *
 * @param shape equal for tasks that do the same to the same fragments, whatever their constants, at about one size
 * @param rowsProcessed the rows that all of its operators together take in
 * @param bytesHeld what its joins, groups and sorts keep in memory
 */
public record Effort(
        long shape, long operators, double rowsProcessed, double bytesRead, double bytesSent, double bytesHeld) {
    private static final double SECONDS_TO_START = 0.002;
    private static final double SECONDS_TO_PREPARE_AN_OPERATOR = 0.001;
    private static final double ROWS_PER_SECOND = 100e6;
    private static final double BYTES_READ_PER_SECOND = 4e9;
    private static final double BYTES_SENT_PER_SECOND = 200e6;

    /** A call of a user's function counts as this many rows. */
    private static final double ROWS_PER_INVOCATION = 10;

    /** Estimates for wide joins can be astronomical, and delays must still add up without overflow. */
    private static final double MOST_SECONDS = 1e6;

    /** Below this many rows, a task's size makes no difference to its time. */
    private static final double FEW_ROWS = 1000;

    /** A task gives its rows in batches of up to this many. */
    private static final double FIRST_BATCH_ROWS = 32_768;

    /** Up to its last row. Under a {@code LIMIT} with no order, that may be little of what it scans. */
    public static Effort of(Task task, Statistics statistics) {
        return of(task, new Estimator(statistics), 1);
    }

    /** The part of the same work that comes before the task's first row. */
    public Effort untilFirstRow(Task task, Statistics statistics) {
        Estimator estimator = new Estimator(statistics);
        Effort part = of(task, estimator, Math.min(1, FIRST_BATCH_ROWS / estimator.rows(task.plan())));
        return new Effort(shape, operators, part.rowsProcessed, part.bytesRead, part.bytesSent, bytesHeld);
    }

    private static Effort of(Task task, Estimator estimator, double share) {
        Uptake uptake = new Uptake(task.plan(), share, estimator);
        double bytes = share * estimator.bytes(task.plan());
        List<Operator> operators = task.plan().all(Operator.class);
        List<Operator> working = operators.stream()
                .filter(operator -> !(operator instanceof Project))
                .toList();
        double processed = working.stream()
                        .flatMap(operator ->
                                operator.inputs().isEmpty() ? Stream.of(operator) : operator.inputs().stream())
                        .mapToDouble(input -> uptake.of(input) * estimator.rows(input))
                        .sum()
                + ROWS_PER_INVOCATION
                        * Invocations.of(task.plan(), estimator, uptake).values().stream()
                                .mapToDouble(calls -> calls)
                                .sum();

        return new Effort(
                shape(operators, processed),
                working.size(),
                processed,
                task.scans().stream()
                        .mapToDouble(scan -> uptake.of(scan) * estimator.bytes(scan))
                        .sum(),
                bytes * task.output().copies(),
                working.stream()
                        .flatMap(Effort::held)
                        .mapToDouble(estimator::bytes)
                        .sum());
    }

    /** The seconds that a standard machine takes to start, prepare, compute, read and send. */
    public double[] phases() {
        return new double[] {
            SECONDS_TO_START,
            bounded(operators * SECONDS_TO_PREPARE_AN_OPERATOR),
            bounded(rowsProcessed / ROWS_PER_SECOND),
            bounded(bytesRead / BYTES_READ_PER_SECOND),
            bounded(bytesSent / BYTES_SENT_PER_SECOND)
        };
    }

    /** All of its phases. */
    public double standardSeconds() {
        double seconds = 0;
        for (double phase : phases()) {
            seconds += phase;
        }
        return bounded(seconds);
    }

    /** What is sold as CPU time. Reading and sending are priced by the byte instead. */
    public double cpuSeconds() {
        return bounded(operators * SECONDS_TO_PREPARE_AN_OPERATOR + rowsProcessed / ROWS_PER_SECOND);
    }

    /** Seconds as a delay that can be added to others. */
    public static Duration delay(double seconds) {
        return Duration.ofNanos(Math.round(bounded(seconds) * 1e9));
    }

    private static double bounded(double seconds) {
        return seconds < MOST_SECONDS ? seconds : MOST_SECONDS;
    }

    private static Stream<Operator> held(Operator operator) {
        if (operator instanceof Join join) {
            return Stream.of(join.right());
        }
        return operator instanceof Aggregate || operator instanceof Sort || operator instanceof Window
                ? Stream.of(operator)
                : Stream.empty();
    }

    private static long shape(List<Operator> operators, double rows) {
        Hasher shape = Hashing.murmur3_128().newHasher().putInt(Math.getExponent(Math.max(FEW_ROWS, rows)));
        for (Operator operator : operators) {
            shape.putInt(operator.getClass().getName().hashCode())
                    .putInt(operator.columns().size());
            if (operator instanceof Scan scan) {
                shape.putInt(scan.fragmentIds().hashCode())
                        .putInt(scan.columnIds().hashCode());
                shape.putBoolean(scan.lookup().isPresent());
            }
            operator.expressions().forEach(expression -> addCalls(expression, shape));
        }
        return shape.hash().asLong();
    }

    private static void addCalls(Expression expression, Hasher shape) {
        if (expression instanceof Call call) {
            shape.putInt(call.function().name().hashCode());
        }
        expression.operands().forEach(operand -> addCalls(operand, shape));
    }
}
