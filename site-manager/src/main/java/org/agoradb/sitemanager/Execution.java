package org.agoradb.sitemanager;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.log.QueryLog;
import org.agoradb.core.wire.Bids;
import org.agoradb.proto.Course;
import org.agoradb.proto.Headway;
import org.agoradb.sitemanager.exchange.Batch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An assignment under way. */
public final class Execution {
    private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

    private final String query;
    private final Admission.Rank rank;
    private final List<TaskRun> runs;
    private final TaskListener listener;
    private final AtomicBoolean stopped = new AtomicBoolean();

    Execution(String query, Admission.Rank rank, List<TaskRun> runs, TaskListener listener) {
        this.query = query;
        this.rank = rank;
        this.runs = runs;
        this.listener = listener;
    }

    /** Stops whatever still runs. The listener hears no failure after this. */
    public void cancel() {
        if (stopped.compareAndSet(false, true)) {
            runs.forEach(run -> run.stop(Problem.CANCELLED.with("a request of its home site")));
        }
    }

    boolean isFor(Course course) {
        return query.equals(course.getQuery()) && rank.home().name().equals(course.getHome());
    }

    List<Headway.Running> steer(Course course) {
        rank.prioritize(course.getPriority());
        return runs.stream().map(run -> run.steer(course)).toList();
    }

    void run(TaskRun run) {
        String id = Bids.query(query);
        QueryLog.enter(id);
        try {
            TaskReport report = run.run();
            listener.finished(report);
            QueryLog.note(
                    id,
                    "Task {} for {} finished: {} rows in {} ms",
                    report.task(),
                    rank.home(),
                    report.rows(),
                    report.elapsed().toMillis());
        } catch (RuntimeException | Error e) {
            AgoraException failure = Batch.explain(e);
            QueryLog.note(id, "Task {} for {} stopped with {}", run.task(), rank.home(), failure.sqlState());
            fail(failure);
        } finally {
            QueryLog.leave();
        }
    }

    void fail(AgoraException failure) {
        if (stopped.compareAndSet(false, true)) {
            if (failure.is(Problem.INTERNAL)) {
                LOG.error("A task failed", failure);
            }
            runs.forEach(run -> run.stop(failure));
            listener.failed(failure);
        }
    }
}
