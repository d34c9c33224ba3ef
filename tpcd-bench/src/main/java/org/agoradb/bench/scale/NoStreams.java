package org.agoradb.bench.scale;

import java.util.List;
import java.util.function.Supplier;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.coordinator.write.StreamDesk;
import org.agoradb.coordinator.write.Written;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.EncodedRow;

/** The simulation buys queries over tables alone. */
final class NoStreams implements StreamDesk {
    @Override
    public void append(TableDefinition stream, List<EncodedRow> events, String requester, Runnable check) {
        throw refusal();
    }

    @Override
    public Rows watch(Command.Watch query, String requester, Runnable check) {
        throw refusal();
    }

    @Override
    public TableDefinition started(TableDefinition query, Runnable check) {
        throw refusal();
    }

    @Override
    public Written reshape(TableDefinition stream, Reshaping change, Runnable check, Supplier<Written> work) {
        throw refusal();
    }

    private static AgoraException refusal() {
        return Problem.NOT_SUPPORTED.with("a stream in a simulation");
    }
}
