package org.agoradb.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;

/** One run of a statement, as its site answers it. */
final class Execution {
    /** How long past a statement's timeout its site may take to say what became of it. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    private static final Duration FOR_EVER = Duration.ofMillis(Long.MAX_VALUE);

    private final Call<Instruction, Outcome> call;
    private final Duration patience;
    private final Consumer<Call<Instruction, Outcome>> reuse;
    private final Queue<Outcome> parts = new ArrayDeque<>();

    /** Guarded by this, so that no cancellation can reach the call once it is another statement's. */
    private boolean ended;

    /** {@code reuse} is given the call if the site leaves it open. */
    Execution(Call<Instruction, Outcome> call, Duration timeout, Consumer<Call<Instruction, Outcome>> reuse) {
        this.reuse = reuse;
        this.call = call;
        this.patience = timeout.isZero() ? FOR_EVER : timeout.plus(GRACE);
    }

    /**
     * The next part of the answer.
     *
     * @param mayCommit whether the statement could take effect though the connection is lost
     */
    Outcome next(boolean mayCommit) throws SQLException {
        try {
            while (parts.isEmpty()) {
                receive(call.next(patience));
            }
            return parts.remove();
        } catch (SQLException e) {
            close();
            if (mayCommit && e instanceof Errors.Disconnected) {
                String message = "the connection was lost, so whether the statement took effect is unknown: ";
                throw new SQLException(message + e.getMessage(), Errors.OUTCOME_UNKNOWN, e);
            }
            throw e;
        }
    }

    private synchronized void receive(Outcome message) {
        for (Outcome part : message.hasBundle() ? message.getBundle().getPartsList() : List.of(message)) {
            parts.add(part);
            if (part.hasEnd() && !ended) {
                ended = true;
                if (part.getEnd().getStaysOpen()) {
                    reuse.accept(call);
                }
            }
        }
    }

    synchronized void cancel() {
        if (!ended) {
            call.send(Instruction.newBuilder()
                    .setCancel(Instruction.Cancel.getDefaultInstance())
                    .build());
        }
    }

    synchronized void close() {
        if (!ended) {
            ended = true;
            call.abandon();
        }
    }
}
