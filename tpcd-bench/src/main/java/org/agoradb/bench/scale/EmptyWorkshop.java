package org.agoradb.bench.scale;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.bidder.Workshop;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.estimate.Efforts;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/** Stands in for the site manager. A task finds the sites that it exchanges rows with, and ends at once with none. */
record EmptyWorkshop(Efforts efforts, Peers peers) implements Workshop {
    @Override
    public Effort effort(Task task) {
        return efforts.of(task);
    }

    @Override
    public Effort untilFirstRow(Task task) {
        return efforts.untilFirstRow(task);
    }

    @Override
    public double load() {
        return 0;
    }

    @Override
    public void delivered(Task task, SiteId buyer, Money price) {
        // No trader is simulated to hear of it.
    }

    @Override
    public Optional<List<List<@Nullable Object>>> readByKey(Task task, Snapshot snapshot) {
        return Optional.empty();
    }

    @Override
    public Runnable start(
            Origin origin, Snapshot snapshot, List<Task> tasks, Map<TaskId, SiteId> winners, Progress progress) {
        for (Task task : tasks) {
            Stream.concat(
                            task.inputs().stream().flatMap(input -> input.producers().stream()),
                            task.output().routes().stream().map(Task.Route::consumer))
                    .map(winners::get)
                    .forEach(peers::channel);
            Duration took = Effort.delay(effort(task).standardSeconds());
            progress.finished(
                    Delivery.Report.newBuilder()
                            .setTask(task.id().number())
                            .setDelayNanos(took.toNanos())
                            .build(),
                    took);
        }
        return () -> {};
    }

    @Override
    public Optional<String> obstacle(Task task) {
        return Optional.empty();
    }

    @Override
    public List<Quotes.Royalty> royalties(Task task) {
        return List.of();
    }

    @Override
    public void pay(Quotes.Royalty royalty, String query) {}
}
