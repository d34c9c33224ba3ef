package org.agoradb.streams.host;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.RoutineUse;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.FlowCheckpoint;
import org.agoradb.proto.FlowSpec;
import org.agoradb.proto.HostReport;
import org.agoradb.proto.Round;
import org.agoradb.providers.functions.FunctionPolicy;
import org.agoradb.streams.flow.Flow;
import org.agoradb.streams.flow.Gathering;
import org.jspecify.annotations.Nullable;

/** One query on one Flink job. Its reader's pace holds back the job, and the job's the reading of the logs. */
public final class Run implements AutoCloseable {
    private static final int ROUNDS_UNDER_WAY = 8;
    private static final long PATIENCE_MILLIS = 50;

    private final Venue site;
    private final Order order;
    private final Runnable supervisor;
    private final Consumer<Run> atEnd;
    private final Saving saving;
    private final BlockingQueue<Feeder.Ticket> underWay = new ArrayBlockingQueue<>(ROUNDS_UNDER_WAY);
    private final AtomicReference<@Nullable AgoraException> failure = new AtomicReference<>();
    private volatile @Nullable Line line;
    private volatile @Nullable Feeder feeder;
    private Gathering gathering = new Gathering(1);
    private long results;

    Run(Venue site, Order order, Runnable supervisor, Consumer<Run> atEnd) {
        this.site = site;
        this.order = order;
        this.supervisor = supervisor;
        this.atEnd = atEnd;
        this.saving = new Saving(order.durable());
        this.results = order.from().getResults();
    }

    void start(Flink flink, int tasks, Executor threads) {
        FunctionPolicy caps = site.functions().caps();
        FlowSpec.Builder spec = site.flow(order.plan())
                .setParallelism(tasks)
                .setFunctionMemory(caps.memory())
                .setFunctionTimeoutMillis(caps.timeout().toMillis());
        RoutineUse.in(order.plan())
                .forEach(use -> spec.putModules(
                        use.routine().code().digest(), site.functions().accepted(use.routine(), this::check)));
        Flow flow = new Flow(spec.build());
        gathering = new Gathering(flow.stages() == 0 ? 1 : tasks);
        Feeder own = new Feeder(site, order, flow, saving, this::send);
        line = flink.launch(order.name(), spec.build(), flow.stages(), this::check);
        feeder = own;
        threads.execute(() -> {
            try {
                own.run(this::check);
            } catch (RuntimeException | OutOfMemoryError e) {
                fail(AgoraException.of(e));
            }
        });
    }

    private void send(Round round, Feeder.Ticket ticket) {
        try {
            while (!underWay.offer(ticket, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                check();
            }
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        }
        requireNonNull(line).send(round);
    }

    /** What the next round has given, which may be nothing. One ends each second at least, while the logs can be read. */
    public HostReport next() {
        try {
            List<Round> parts = List.of();
            while (parts.isEmpty()) {
                parts = gathering.add(requireNonNull(line).receive());
            }
            return report(parts, underWay.remove());
        } catch (AgoraException e) {
            throw fail(e);
        }
    }

    private HostReport report(List<Round> parts, Feeder.Ticket ticket) {
        HostReport.Builder report = HostReport.newBuilder().addAllLate(ticket.late());
        for (Round part : parts) {
            if (part.hasFailure()) {
                throw Failures.decode(part.getFailure());
            }
            part.getCargoList().forEach(cargo -> report.addAllResults(cargo.getRowsList()));
            part.getCallsMap()
                    .forEach((function, calls) ->
                            report.putCalls(function, report.getCallsOrDefault(function, 0) + calls));
        }
        results += report.getResultsCount();
        if (ticket.checkpoint().isEmpty()) {
            HostReport built = report.build();
            if (order.durable() && built.getResultsCount() + built.getLateCount() > 0) {
                saving.gave(built.getSerializedSize());
            }
            return built;
        }
        FlowCheckpoint checkpoint = ticket.checkpoint()
                .get()
                .setResults(results)
                .addAllState(parts.stream()
                        .flatMap(part -> part.getSavedList().stream())
                        .toList())
                .build();
        saving.saved(checkpoint.getSerializedSize());
        return report.setCheckpoint(checkpoint).build();
    }

    /** How long ago the entry that it is at was logged. */
    Duration lag() {
        Feeder current = feeder;
        long stamp = current == null ? 0 : current.busyWith();
        return stamp == 0
                ? Duration.ZERO
                : Duration.of(
                        Math.max(0, site.transactions().after(Timestamp.ORIGIN).micros() - stamp), ChronoUnit.MICROS);
    }

    /** Called often, from another thread than those that may be waiting for the job. */
    void supervise(boolean grantsToo) {
        try {
            supervisor.run();
            if (grantsToo) {
                site.checkReading(order.plan(), order.origin());
            }
        } catch (AgoraException e) {
            fail(e);
        }
    }

    private void check() {
        AgoraException reason = failure.get();
        if (reason != null) {
            throw reason;
        }
    }

    /** Gives the first reason for which it has ended. */
    @CanIgnoreReturnValue
    AgoraException fail(AgoraException reason) {
        failure.compareAndSet(null, reason);
        Line current = line;
        if (current != null) {
            current.close();
        }
        return requireNonNull(failure.get());
    }

    @Override
    public void close() {
        fail(Problem.CANCELLED.with("the end of the query"));
        atEnd.accept(this);
    }
}
