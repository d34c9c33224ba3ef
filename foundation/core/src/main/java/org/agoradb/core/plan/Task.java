package org.agoradb.core.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.type.Bounds;
import org.agoradb.core.type.HashRange;

/**
 * A piece of a plan that one site runs.
 *
 * @param stride counted from 1; its inputs come from earlier strides
 * @param holder the owner of the fragments that it scans; empty when it scans none and can run anywhere
 */
public record Task(
        TaskId id,
        int stride,
        Operator plan,
        List<Input> inputs,
        Output output,
        Optional<SiteId> holder,
        Eligibility eligibility) {
    /** The heaviest thing that a task does, as pricing rules see it. */
    public enum Work {
        SCAN,
        JOIN,
        AGGREGATE,
        SORT,
        MERGE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The tasks whose rows together make up one exchange. */
    public record Input(int exchange, List<TaskId> producers) {}

    /**
     * Where a task's rows go. A consumer has at most one route.
     *
     * @param key the position of the column that routes divide by; empty when every route takes all rows
     * @param routes empty for the last task, whose rows go to the home site
     */
    public record Output(int exchange, OptionalInt key, List<Route> routes) {
        /** How many consumers each row goes to. */
        public int copies() {
            return key.isPresent() ? 1 : Math.max(1, routes.size());
        }
    }

    /**
     * One consumer's share of the rows. Rows in no route's ranges are dropped.
     *
     * @param hashed whether the ranges are of the key's hash, or of the key itself
     */
    public record Route(TaskId consumer, boolean hashed, List<Bounds> ranges) {

        public Route(TaskId consumer, HashRange range) {
            this(consumer, true, List.of(new Bounds(range.from(), range.to())));
        }
    }

    public Task withPlan(Operator other) {
        return new Task(id, stride, other, inputs, output, holder, eligibility);
    }

    /** The sites that hold what it scans. */
    public List<SiteId> holders() {
        return Stream.concat(holder.stream(), eligibility.copies().stream()).toList();
    }

    /** Whether a site may see its rows. */
    public boolean permits(SiteId site) {
        return eligibility.permitted().map(sites -> sites.contains(site)).orElse(true);
    }

    public boolean canRunAt(SiteId site) {
        return permits(site) && (holder.isEmpty() || holders().contains(site));
    }

    /** What the planner expects from each producer of one of its inputs. */
    public double expectedBytes(Input input) {
        for (Receive receive : plan.all(Receive.class)) {
            if (receive.exchange() == input.exchange()) {
                return receive.rows()
                        * Estimator.width(receive.columns())
                        / input.producers().size();
            }
        }
        return 0;
    }

    public List<Scan> scans() {
        return plan.all(Scan.class);
    }

    /** The users' functions that it calls. */
    public List<Routine> routines() {
        return RoutineUse.in(plan).stream().map(RoutineUse::routine).distinct().toList();
    }

    public List<FragmentId> fragments() {
        return scans().stream()
                .flatMap(scan -> scan.fragmentIds().stream())
                .distinct()
                .toList();
    }

    /** Whether all its rows come from other tasks or are spelled out in its plan, as those of a system table are. */
    public boolean readsOnlyConstants() {
        return routines().isEmpty()
                && plan.all(Operator.class).stream()
                        .noneMatch(operator -> operator instanceof Scan
                                || operator instanceof Series
                                || operator instanceof Recursion);
    }

    public Work work() {
        if (!plan.all(Join.class).isEmpty()) {
            return Work.JOIN;
        } else if (!plan.all(Aggregate.class).isEmpty()
                || !plan.all(Window.class).isEmpty()) {
            return Work.AGGREGATE;
        } else if (!plan.all(Sort.class).isEmpty()) {
            return Work.SORT;
        }
        return holder.isPresent() ? Work.SCAN : Work.MERGE;
    }

    /** Its work and the tables that it scans, in a few words. */
    public String summary() {
        String tables =
                scans().stream().map(scan -> scan.name().toString()).distinct().collect(joining(", "));
        return work() + (tables.isEmpty() ? "" : " of " + tables);
    }
}
