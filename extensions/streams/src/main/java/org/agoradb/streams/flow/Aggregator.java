package org.agoradb.streams.flow;

import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator.Aggregate;
import org.jspecify.annotations.Nullable;

/** {@code GROUP BY} with a time among its keys. A group is whole once any of its times has been passed. */
final class Aggregator implements Stateful {
    private record Pacer(Term time, Progress progress, Alarms<Groups.Group> alarms) {}

    private final List<Pacer> pacers = new ArrayList<>();
    private final Groups groups;
    private final Tuple route;
    private final Runnable next;

    Aggregator(Aggregate aggregate, Terms terms, Timing timing, Runnable next) {
        List<Column> others = new ArrayList<>();
        for (Column key : aggregate.keys()) {
            timing.of(key, aggregate.input())
                    .ifPresentOrElse(
                            progress -> pacers.add(new Pacer(terms.cell(key), progress, new Alarms<>())),
                            () -> others.add(key));
        }
        if (pacers.isEmpty()) {
            throw Problem.NOT_CONTINUOUS
                    .with("an aggregate or DISTINCT without a window")
                    .hint(
                            "Group by window_end, or by date_trunc of the stream's time. For running totals, use OVER (ORDER BY that time).");
        }
        this.groups = new Groups(
                aggregate, terms, group -> pacers.forEach(pacer -> pacer.alarms.set(pacer.time.micros(), group)));
        this.route = terms.cells(others);
        this.next = next;
    }

    Tuple route() {
        return route;
    }

    void add() {
        groups.add();
    }

    /** The first event time that falls in no group of the events up to {@code time}. */
    long beyond(long time) {
        return pacers.stream()
                .mapToLong(pacer -> pacer.progress.beyond(time))
                .min()
                .orElseThrow();
    }

    @Override
    public void advance(long watermark, boolean flush) {
        for (Pacer pacer : pacers) {
            pacer.alarms.ring(pacer.progress.least(watermark, flush), group -> {
                groups.close(group);
                pacers.forEach(each -> each.alarms.cancel(each.time.micros(), group));
                next.run();
            });
        }
    }

    @Override
    public void save(Saver saver) {
        groups.save(route, saver);
    }

    @Override
    public void restore(long kind, List<@Nullable Object> row) {
        groups.restore(kind, row);
    }
}
