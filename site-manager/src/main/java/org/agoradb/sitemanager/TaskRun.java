package org.agoradb.sitemanager;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Forwarding;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Task;
import org.agoradb.proto.Course;
import org.agoradb.proto.Headway;
import org.agoradb.sitemanager.emit.DuckSql;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.sitemanager.exchange.Batch;
import org.agoradb.sitemanager.exchange.Inlet;
import org.agoradb.sitemanager.image.Images;
import org.agoradb.sitemanager.image.Scans;
import org.agoradb.sitemanager.routine.Hires;
import org.agoradb.sitemanager.source.Fetcher;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/** One task, from its inputs to its consumers. */
final class TaskRun {
    private final Task task;
    private final Snapshot snapshot;
    private final Images images;
    private final Fetcher.Supplies supplies;
    private final Hires hires;
    private final Inlet inlet;
    private final Output output;
    private final Function<Runnable, Admission.Pass> turn;
    private final Logbook logbook = new Logbook();
    private volatile @Nullable AgoraException stopped;
    private volatile @Nullable Workspace workspace;
    private long startedAt = System.nanoTime();
    private long rows;

    /** {@code turn} waits for leave to compute, for as long as the check that it is given does not throw. */
    TaskRun(
            Task task,
            Snapshot snapshot,
            Images images,
            Fetcher.Supplies supplies,
            Hires hires,
            Inlet inlet,
            Output output,
            Function<Runnable, Admission.Pass> turn) {
        this.turn = turn;
        this.task = task;
        this.snapshot = snapshot;
        this.images = images;
        this.supplies = supplies;
        this.hires = hires;
        this.inlet = inlet;
        this.output = output;
    }

    TaskId task() {
        return task.id();
    }

    TaskReport run() {
        Optional<Admission.Pass> pass = Optional.empty();
        try (inlet) {
            Optional<Forwarding> forwarding = Forwarding.of(task.plan());
            if (forwarding.isPresent()) {
                forward(forwarding.get());
            } else if (!readByKey()) {
                pass = Optional.of(compute());
            }
        }
        checkRunning();
        logbook.enter(Headway.Stage.SENDING);
        output.end();
        Duration elapsed = Duration.ofNanos(
                Math.max(0, System.nanoTime() - startedAt - output.heldBack().toNanos()));
        return new TaskReport(
                task.id(),
                rows,
                output.bytesShipped(),
                elapsed,
                pass.map(used -> used.alone(elapsed)).orElse(elapsed));
    }

    void stop(AgoraException failure) {
        stopped = failure;
        inlet.fail(failure);
        output.fail(failure);
        hires.stop(failure);
        interruptIfStopped();
    }

    /** DuckDB forgets an interrupt that comes between two statements, so this is repeated until the task is gone. */
    void interruptIfStopped() {
        Workspace current = workspace;
        if (stopped != null && current != null) {
            current.interrupt();
        }
    }

    Headway.Running steer(Course course) {
        if (course.getCompressedList().contains(task.id().number())) {
            output.compress();
        }
        return logbook.read()
                .setTask(task.id().number())
                .putAllReceived(inlet.received())
                .build();
    }

    private void forward(Forwarding plan) {
        logbook.enter(Headway.Stage.WAITING);
        inlet.forward(plan, batch -> {
            startedAt = System.nanoTime();
            send(batch);
            logbook.enter(Headway.Stage.WAITING);
        });
    }

    /** False, having done nothing, unless the task only sends home a few rows that it finds by key. */
    private boolean readByKey() {
        if (!(output instanceof HomeOutput home)) {
            return false;
        }
        Optional<List<List<@Nullable Object>>> found = KeyRead.of(task.plan(), images, snapshot, this::checkRunning);
        found.filter(few -> !few.isEmpty()).ifPresent(few -> {
            rows = few.size();
            home.send(few);
        });
        return found.isPresent();
    }

    private Admission.Pass compute() {
        try (Workspace own = images.workspace();
                Landing landing = new Landing(task.plan(), own);
                hires) {
            workspace = own;
            hires.open(task, own, this::checkRunning);
            Scans scans = images.scans(task.plan(), own, snapshot, this::checkRunning);
            try {
                Map<Scan, String> selects = new HashMap<>();
                Fetcher fetcher = new Fetcher(
                        supplies, own, scan -> selects.computeIfAbsent(scan, scans::select), this::checkRunning);
                // The site's own rows are made ready while the inputs are on their way. A source may need those.
                String early = task.scans().stream().anyMatch(supplies::isForeign)
                        ? null
                        : DuckSql.hopeful(task.plan(), fetcher::select);
                if (!task.inputs().isEmpty()) {
                    logbook.enter(Headway.Stage.WAITING);
                    startedAt = landing.drain(inlet);
                    logbook.enter(Headway.Stage.COMPUTING);
                }
                String inputs = landing.definitions();
                Operator plan = early == null ? fetcher.fetchFor(task.plan(), inputs) : task.plan();
                String hopeful = early == null ? DuckSql.hopeful(plan, fetcher::select) : early;
                logbook.enter(Headway.Stage.QUEUED);
                try (Admission.Pass pass = turn.apply(this::checkRunning)) {
                    logbook.enter(Headway.Stage.COMPUTING);
                    checkRunning();
                    Consumer<String> run = query -> own.query(
                            inputs + query,
                            own.batchRows(task.plan().columns()),
                            scans::confirm,
                            batch -> send(batch, pass));
                    try {
                        run.accept(hopeful);
                    } catch (AgoraException e) {
                        String certain =
                                e.is(Problem.OUT_OF_RANGE) && rows == 0 ? DuckSql.of(plan, fetcher::select) : hopeful;
                        if (certain.equals(hopeful)) {
                            throw e;
                        }
                        own.execute("ROLLBACK");
                        run.accept(certain);
                    }
                    pass.rest();
                    return pass;
                }
            } catch (AgoraException e) {
                throw scans.explain(e);
            }
        }
    }

    private void send(Batch batch, Admission.Pass pass) {
        try {
            pass.rest();
        } catch (AgoraException e) {
            batch.close();
            throw e;
        }
        pass.send(() -> send(batch));
    }

    private void send(Batch batch) {
        rows += batch.rows();
        logbook.enter(Headway.Stage.SENDING);
        output.send(batch);
        logbook.enter(Headway.Stage.COMPUTING);
        checkRunning();
    }

    private void checkRunning() {
        AgoraException failure = stopped;
        if (failure != null) {
            throw failure;
        }
    }
}
