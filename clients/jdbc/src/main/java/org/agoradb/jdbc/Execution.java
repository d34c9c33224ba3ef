package org.agoradb.jdbc;

import com.google.common.collect.Comparators;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;

/** One run of a statement, as its site answers it. */
final class Execution {
    /** How long past a statement's timeout its site may take to say what became of it. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    private static final Duration FOR_EVER = Duration.ofMillis(Long.MAX_VALUE);

    /**
     * What is at stake if the site is lost.
     *
     * @param mayCommit whether the statement could take effect though its answer never comes
     * @param firstSilence for how long the site may be silent before its answer begins
     * @param laterSilence the same, once it has begun
     * @param patience how long the application will wait for any one message; zero for no limit
     */
    record Stakes(boolean mayCommit, Duration firstSilence, Duration laterSilence, Duration patience) {}

    private final Session session;
    private final Call<Instruction, Outcome> call;
    private final Duration patience;
    private final Stakes stakes;
    private final Queue<Outcome> parts = new ArrayDeque<>();
    private boolean begun;
    private volatile boolean cancelled;

    /** Guarded by this, so that no cancellation can reach the call once it is another statement's. */
    private boolean ended;

    Execution(Session session, Call<Instruction, Outcome> call, Duration timeout, Stakes stakes) {
        this.session = session;
        this.call = call;
        this.patience = Comparators.min(
                timeout.isZero() ? FOR_EVER : timeout.plus(GRACE),
                stakes.patience.isZero() ? FOR_EVER : stakes.patience);
        this.stakes = stakes;
    }

    /** The next part of the answer. */
    Outcome next() throws SQLException {
        Outcome part = peek();
        parts.remove();
        return part;
    }

    /** The same, left to be taken. */
    Outcome peek() throws SQLException {
        try {
            while (parts.isEmpty()) {
                receive(call.next(patience, session.silence(begun ? stakes.laterSilence : stakes.firstSilence)));
            }
            return parts.element();
        } catch (SQLException e) {
            if (abandon()) {
                session.failed(e);
            }
            if (stakes.mayCommit && e instanceof Errors.Disconnected) {
                String message = "the connection was lost, so whether the statement took effect is unknown: ";
                throw Errors.of(message + e.getMessage(), Errors.OUTCOME_UNKNOWN, e);
            }
            throw e;
        }
    }

    private synchronized void receive(Outcome message) {
        begun = true;
        session.heard();
        for (Outcome part : message.hasBundle() ? message.getBundle().getPartsList() : List.of(message)) {
            parts.add(part);
            if (part.hasEnd() && !ended) {
                ended = true;
                if (part.getEnd().getStaysOpen()) {
                    session.keep(call);
                }
            }
        }
    }

    synchronized void cancel() {
        cancelled = true;
        if (!ended) {
            call.send(Instruction.newBuilder()
                    .setCancel(Instruction.Cancel.getDefaultInstance())
                    .build());
        }
    }

    boolean isCancelled() {
        return cancelled;
    }

    void close() {
        abandon();
    }

    /** Gives false if the application had closed it already, which says nothing of the site. */
    private synchronized boolean abandon() {
        boolean open = !ended;
        if (open) {
            ended = true;
            call.abandon();
        }
        return open;
    }
}
