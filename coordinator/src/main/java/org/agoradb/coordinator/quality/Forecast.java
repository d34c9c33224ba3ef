package org.agoradb.coordinator.quality;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Forwarding;
import org.agoradb.core.plan.Task;
import org.agoradb.ledger.Earnings;

/**
 * How a query is expected to end, if it is left alone.
 *
 * @param cost what its tasks will have earned
 * @param coverage less the fragments whose sites are silent, or whose tasks will end past the curve
 */
public record Forecast(Duration delay, Duration firstRow, Money cost, Coverage coverage) {
    public static Forecast of(Standing standing, Goals goals) {
        Map<TaskId, Monitor> monitors =
                Maps.uniqueIndex(standing.monitors(), monitor -> monitor.task().id());
        Map<TaskId, Duration> ends = new HashMap<>();
        Money cost = Money.ZERO;
        Coverage coverage = standing.coverage();
        for (Monitor monitor : standing.monitors()) {
            Task task = monitor.task();
            List<Forwarding.Supply> supplies = producers(task).stream()
                    .map(producer -> new Forwarding.Supply(
                            requireNonNull(ends.get(producer)),
                            requireNonNull(monitors.get(producer)).expectedRows()))
                    .toList();
            Duration inputs = Forwarding.of(task.plan()).orElse(Forwarding.ALL).satisfiedAt(supplies);
            Duration end = monitor.stage() == Monitor.Stage.DONE
                    ? standing.elapsed()
                    : Comparators.max(standing.elapsed(), inputs).plus(monitor.remaining());
            ends.put(task.id(), end);
            cost = cost.plus(Earnings.of(monitor.bid().cost(), monitor.bid().delay(), monitor.total()));
            if (monitor.stage() == Monitor.Stage.SILENT) {
                coverage = coverage.without(task.fragments(), monitor.bid().performer() + " does not answer");
            } else if (monitor.stage() != Monitor.Stage.DONE
                    && goals.deadline()
                            .filter(limit -> end.compareTo(limit) > 0)
                            .isPresent()) {
                coverage = coverage.without(task.fragments(), monitor.bid().performer() + " would not be done in time");
            }
        }
        Monitor last = standing.monitors().get(standing.monitors().size() - 1);
        Duration delay = requireNonNull(ends.get(last.task().id()));
        return new Forecast(
                delay,
                standing.firstRow()
                        .orElseGet(() -> Comparators.max(standing.elapsed(), firstRow(last, monitors, ends))),
                cost,
                coverage);
    }

    /** What the answer will be worth; empty with no budget. */
    public Optional<Money> worth(Goals goals) {
        return goals.budget().map(curve -> curve.worthAt(delay).orElse(Money.ZERO));
    }

    private static Duration firstRow(Monitor last, Map<TaskId, Monitor> monitors, Map<TaskId, Duration> ends) {
        boolean streams = Forwarding.of(last.task().plan())
                .filter(plan -> plan.skipped() == 0)
                .isPresent();
        List<TaskId> sources =
                streams ? producers(last.task()) : List.of(last.task().id());
        return sources.stream()
                .map(source -> requireNonNull(ends.get(source))
                        .minus(requireNonNull(monitors.get(source)).bid().lead()))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    private static List<TaskId> producers(Task task) {
        return task.inputs().stream()
                .flatMap(input -> input.producers().stream())
                .toList();
    }
}
