package org.agoradb.providers.functions;

import com.dylibso.chicory.wasm.ChicoryException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Durations;
import org.agoradb.core.plan.Routine;
import org.agoradb.sitemanager.routine.Guest;
import org.agoradb.sitemanager.routine.Hire;
import org.jspecify.annotations.Nullable;

/**
 * One task's sandboxes for one function, held to their caps. DuckDB calls from whichever thread is free, so sandboxes are
 * pooled, and a call is ended by interrupting its thread.
 */
final class Engagement implements Hire {
    /** A sandbox in use, and since when it has been seen in the same call. */
    private static final class Visit {
        final Thread thread = Thread.currentThread();
        long progress = -1;
        long since;
    }

    private final Routine routine;
    private final Program program;
    private final Entries entries;
    private final FunctionPolicy policy;
    private final Consumer<Engagement> atEnd;
    private final Deque<Sandbox> idle = new ArrayDeque<>();
    private final Map<Sandbox, Visit> busy = new HashMap<>();
    private @Nullable AgoraException failure;

    Engagement(Routine routine, Program program, FunctionPolicy policy, Consumer<Engagement> atEnd) {
        this.routine = routine;
        this.program = program;
        this.entries = new Entries(routine, program);
        this.policy = policy;
        this.atEnd = atEnd;
    }

    @Override
    public void run(Consumer<Guest> work) {
        Sandbox sandbox = null;
        try {
            sandbox = lend();
            sandbox.enter();
            work.accept(sandbox);
        } catch (AgoraException e) {
            stop(e);
        } catch (RuntimeException | StackOverflowError | LinkageError | AssertionError e) {
            stop(trapped(e, sandbox == null ? 0 : sandbox.bytes()));
        } catch (OutOfMemoryError e) {
            evict();
        } finally {
            takeBack(sandbox);
        }
    }

    private synchronized Sandbox lend() {
        if (failure != null) {
            throw failure;
        }
        Sandbox sandbox = idle.isEmpty() ? new Sandbox(routine, entries, program, policy.memory()) : idle.pop();
        busy.put(sandbox, new Visit());
        return sandbox;
    }

    /** Interrupts are sent under the same lock, so none reaches the thread once it is back in DuckDB. */
    private synchronized void takeBack(@Nullable Sandbox sandbox) {
        busy.remove(sandbox);
        if (failure != null) {
            Thread.interrupted();
            throw failure;
        } else if (sandbox != null) {
            idle.push(sandbox);
        }
    }

    /** A module that is denied more memory is only told so, and traps or goes on as it sees fit. */
    private AgoraException trapped(Throwable trap, long bytes) {
        String reason = trap instanceof ChicoryException
                ? String.valueOf(trap.getMessage())
                : trap instanceof StackOverflowError ? "call stack exhausted" : "a trap";
        return (bytes > policy.memory() / 2
                        ? AgoraException.outOfMemory("function " + routine.name() + " failed with " + bytes + " of its "
                                + policy.memory() + " bytes in use: " + reason)
                        : Problem.FUNCTION_FAILED.with(routine.name(), reason))
                .causedBy(trap);
    }

    /** Ends a call that has run too long. */
    synchronized void inspect(long now) {
        busy.forEach((sandbox, visit) -> {
            long progress = sandbox.progress();
            if (progress != visit.progress) {
                visit.progress = progress;
                visit.since = now;
            } else if (now - visit.since >= policy.timeout().toNanos()) {
                stop(Problem.PAST_LIMIT.with("a call of function " + routine.name() + " ran for more than "
                        + Durations.format(policy.timeout())));
            }
        });
    }

    synchronized long bytes() {
        return Stream.concat(idle.stream(), busy.keySet().stream())
                .mapToLong(Sandbox::bytes)
                .sum();
    }

    void evict() {
        stop(AgoraException.outOfMemory("the site has no more room for function " + routine.name()));
    }

    @Override
    public long memory() {
        return policy.memory();
    }

    @Override
    public synchronized void stop(AgoraException reason) {
        failure = Objects.requireNonNullElse(failure, reason);
        idle.clear();
        busy.values().forEach(visit -> visit.thread.interrupt());
    }

    @Override
    public void close() {
        stop(Problem.CANCELLED.with("the end of its task"));
        atEnd.accept(this);
    }
}
