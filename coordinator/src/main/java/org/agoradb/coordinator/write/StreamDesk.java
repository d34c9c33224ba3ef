package org.agoradb.coordinator.write;

import java.util.List;
import java.util.function.Supplier;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.EncodedRow;

/** What a session needs of streams. Each {@code check} may end the wait by throwing. */
public interface StreamDesk {
    /** In bytes. */
    int LARGEST_EVENT = 1 << 20;

    /** Returns once all the events are durable. They are whole rows that fit their columns, in order. */
    void append(TableDefinition stream, List<EncodedRow> events, String requester, Runnable check);

    /** The rows miss no event that is inserted from here on. */
    Rows watch(Command.Watch query, String requester, Runnable check);

    /** A new continuous query, with the place in each stream at which it starts. Refuses one that could not run. */
    TableDefinition started(TableDefinition query, Runnable check);

    /** Has {@code work} change a stream's holders, unless events would be lost, and waits for a new standby's copy. */
    Written reshape(TableDefinition stream, Reshaping change, Runnable check, Supplier<Written> work);
}
