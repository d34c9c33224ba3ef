package org.agoradb.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;

/** One run of a statement, as its site answers it. */
final class Execution {
    /** How long past a statement's timeout its site may take to say what became of it. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    private static final Duration FOR_EVER = Duration.ofMillis(Long.MAX_VALUE);

    private final Call<Instruction, Outcome> call;
    private final Duration patience;
    private volatile boolean ended;

    Execution(Call<Instruction, Outcome> call, Duration timeout) {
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
            Outcome outcome = call.next(patience);
            if (outcome.hasEnd()) {
                ended = true;
            }
            return outcome;
        } catch (SQLException e) {
            ended = true;
            if (mayCommit && e instanceof Errors.Disconnected) {
                String message = "the connection was lost, so whether the statement took effect is unknown: ";
                throw new SQLException(message + e.getMessage(), Errors.OUTCOME_UNKNOWN, e);
            }
            throw e;
        }
    }

    void cancel() {
        if (!ended) {
            call.send(Instruction.newBuilder()
                    .setCancel(Instruction.Cancel.getDefaultInstance())
                    .build());
        }
    }

    void close() {
        if (!ended) {
            ended = true;
            call.abandon();
        }
    }
}
