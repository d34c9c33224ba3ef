package org.agoradb.coordinator.write;

import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.Query;
import org.agoradb.core.command.RowSource;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.EncodedRow;
import org.jspecify.annotations.Nullable;

/** The events of one statement or transaction, which enter their stream together or not at all. */
final class Outbox {
    private static final long MOST_BYTES = 64 << 20;

    /** What an event takes in a log besides its values. */
    private static final int OVERHEAD = 12;

    private final List<EncodedRow> events = new ArrayList<>();
    private @Nullable TableDefinition stream;
    private boolean changesTables;
    private long bytes;

    /** Gives how many events the insert has. */
    long add(Change insert, Queries queries) {
        TableDefinition table = insert.table();
        if (changesTables || (stream != null && !stream.id().equals(table.id()))) {
            throw mixed();
        }
        stream = table;
        // A statement may fail halfway and be planned again, so its events count only once they are all there.
        List<EncodedRow> added = new ArrayList<>();
        long total = bytes;
        try (Rows rows = insert.source() instanceof Query query
                ? queries.run(query)
                : Rows.of(((RowSource.Known) insert.source()).rows())) {
            for (List<@Nullable Object> row = rows.next(); row != null; row = rows.next()) {
                EncodedRow event = EncodedRow.of(row);
                total += OVERHEAD + checkedSize(table, event);
                if (total > MOST_BYTES) {
                    throw Problem.PAST_LIMIT
                            .with("one transaction may add at most " + (MOST_BYTES >> 20) + " MiB to a stream")
                            .hint("Commit more often, or load smaller files.");
                }
                added.add(event);
            }
        }
        events.addAll(added);
        bytes = total;
        return added.size();
    }

    private static int checkedSize(TableDefinition table, EncodedRow event) {
        Dispatcher.requirePresent(table, event.size(), event::isNull);
        int size = event.bytes().size();

        if (size > StreamDesk.LARGEST_EVENT) {
            throw Problem.PAST_LIMIT.with("an event may take at most " + (StreamDesk.LARGEST_EVENT >> 20) + " MiB");
        }
        return size;
    }

    /** A log takes no part in a commit, so nothing could be undone there if the rest failed. */
    void noteTableChange() {
        if (stream != null) {
            throw mixed();
        }
        changesTables = true;
    }

    void send(StreamDesk desk, String requester, Runnable check) {
        if (stream != null && !events.isEmpty()) {
            desk.append(stream, events, requester, check);
        }
    }

    private static AgoraException mixed() {
        return Problem.NOT_SUPPORTED.with("writing to a stream and to anything else in one transaction");
    }
}
