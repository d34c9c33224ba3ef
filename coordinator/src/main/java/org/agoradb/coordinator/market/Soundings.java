package org.agoradb.coordinator.market;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.grpc.Status;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.coordinator.quality.Monitor;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Course;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Headway;
import org.agoradb.proto.SteeringGrpc;

/** Asks an attempt's sites how their tasks are getting on, one question at a time each, and times their silences. */
final class Soundings {
    /** A site that has not answered for so long counts as silent in a forecast. */
    static final Duration QUIET = Duration.ofSeconds(1);

    /** A longer gap between two soundings was this site's own pause, or its client's, and is nobody's silence. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(1);

    private final Attempt attempt;
    private final Peers peers;
    private final ToDoubleFunction<Task> expectedRows;
    private final Map<SiteId, ListenableFuture<Headway>> asked = new HashMap<>();
    private final Map<SiteId, Duration> silences = new TreeMap<>();
    private final Map<Integer, Headway.Running> running = new HashMap<>();
    private final Map<TaskId, Long> rowsSeen = new HashMap<>();
    private long soundedAt = System.nanoTime();

    Soundings(Attempt attempt, Peers peers, ToDoubleFunction<Task> expectedRows) {
        this.attempt = attempt;
        this.peers = peers;
        this.expectedRows = expectedRows;
    }

    /** Sends the course to each site that still has work, unless it has yet to answer the last. */
    void ask(Course course) {
        soundedAt = System.nanoTime();
        for (SiteId site : busySites()) {
            if (!asked.containsKey(site)) {
                attempt.scope().run(() -> asked.put(site, steer(site, course)));
            }
        }
    }

    /** Takes in the answers that have come. Gives false if no question was out. */
    boolean listen() {
        boolean any = !asked.isEmpty();
        Duration gap = Comparators.min(LONGEST_GAP, Duration.ofNanos(System.nanoTime() - soundedAt));
        for (SiteId site : List.copyOf(asked.keySet())) {
            if (hasAnswered(site)) {
                silences.remove(site);
            } else {
                silences.merge(site, gap, Duration::plus);
            }
        }
        // On a slow link an answer waits behind the rows, which are a sign of life too.
        for (Task task : attempt.purchase().plan().tasks()) {
            long rows = rows(task);
            if (rows > Objects.requireNonNullElse(rowsSeen.put(task.id(), rows), 0L)) {
                attempt.purchase().winner(task).chain().forEach(silences::remove);
            }
        }
        silences.keySet().retainAll(busySites());
        return any;
    }

    /** The sites that have been silent for at least so long. */
    Set<SiteId> silentFor(Duration least) {
        return new TreeSet<>(Maps.filterValues(silences, silence -> silence.compareTo(least) >= 0)
                .keySet());
    }

    /** No task has spent longer than {@code elapsed}, which leaves out the time that the client held the query back. */
    List<Monitor> monitors(Duration elapsed) {
        return attempt.purchase().plan().tasks().stream()
                .map(task -> monitor(task, elapsed))
                .toList();
    }

    private Monitor monitor(Task task, Duration elapsed) {
        Bid bid = attempt.purchase().winner(task);
        Optional<Delivery.Report> report = attempt.report(task.id());
        Duration silence = bid.chain().stream()
                .map(site -> silences.getOrDefault(site, Duration.ZERO))
                .reduce(Duration.ZERO, Comparators::max);
        Headway.Running heard = running.get(task.id().number());
        Monitor.Stage stage;
        Duration spent;
        if (report.isPresent()) {
            stage = Monitor.Stage.DONE;
            spent = time(report.get().getDelayNanos());
        } else if (silence.compareTo(QUIET) >= 0) {
            stage = Monitor.Stage.SILENT;
            spent = silence;
        } else if (heard == null) {
            // It has yet to start, or its site is of a release that does not say.
            boolean fed = task.inputs().stream()
                    .flatMap(input -> input.producers().stream())
                    .allMatch(producer -> attempt.report(producer).isPresent());
            stage = fed ? Monitor.Stage.COMPUTING : Monitor.Stage.WAITING;
            spent = task.inputs().isEmpty() ? elapsed : Duration.ZERO;
        } else {
            stage = stage(heard.getStage());
            spent = Comparators.min(elapsed, time(heard.getSpentNanos()));
        }
        Duration sending = heard == null ? Duration.ZERO : Comparators.min(spent, time(heard.getSendingNanos()));
        return new Monitor(task, bid, expectedRows.applyAsDouble(task), stage, rows(task), spent, sending);
    }

    private long rows(Task task) {
        if (task.output().routes().isEmpty()) {
            return attempt.received();
        }
        return task.output().routes().stream()
                        .flatMap(route ->
                                Stream.ofNullable(running.get(route.consumer().number())))
                        .mapToLong(consumer ->
                                consumer.getReceivedOrDefault(task.id().number(), 0))
                        .sum()
                / task.output().copies();
    }

    private Set<SiteId> busySites() {
        return attempt.purchase().plan().tasks().stream()
                .filter(task -> attempt.report(task.id()).isEmpty())
                .flatMap(task -> attempt.purchase().winner(task).chain().stream())
                .collect(Collectors.toSet());
    }

    /** A subcontractor that this site has never heard of cannot be asked, and is not held to be silent. */
    private ListenableFuture<Headway> steer(SiteId site, Course course) {
        try {
            return SteeringGrpc.newFutureStub(peers.channel(site)).steer(course);
        } catch (AgoraException unknown) {
            return Futures.immediateFuture(Headway.getDefaultInstance());
        }
    }

    /** A refusal is an answer too. A site speaks only for the tasks that it runs. */
    private boolean hasAnswered(SiteId site) {
        if (!requireNonNull(asked.get(site)).isDone()) {
            return false;
        }
        try {
            for (Headway.Running task : requireNonNull(Futures.getDone(requireNonNull(asked.remove(site))))
                    .getTasksList()) {
                Bid bid = attempt.purchase().deal().winners().get(new TaskId(task.getTask()));
                if (bid != null && bid.performer().equals(site)) {
                    running.put(task.getTask(), task);
                }
            }
            return true;
        } catch (ExecutionException e) {
            return Status.fromThrowable(e).getCode() != Status.Code.UNAVAILABLE;
        }
    }

    private static Monitor.Stage stage(Headway.Stage said) {
        return switch (said) {
            case WAITING -> Monitor.Stage.WAITING;
            case QUEUED -> Monitor.Stage.QUEUED;
            case SENDING -> Monitor.Stage.SENDING;
            case COMPUTING, UNRECOGNIZED -> Monitor.Stage.COMPUTING;
        };
    }

    private static Duration time(long nanos) {
        return Effort.delay(Math.max(0, nanos) / 1e9);
    }
}
