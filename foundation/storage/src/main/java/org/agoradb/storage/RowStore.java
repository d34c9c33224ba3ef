package org.agoradb.storage;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Map;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;

/** Writes, commits and undoes row versions. A stamp is used by one thread at a time. */
public interface RowStore {
    /** The stamps that await an outcome, each with its note. */
    Map<Stamp, ByteString> prepared();

    /**
     * Makes edits that nobody else sees until they commit. If this fails, the stamp must be aborted.
     *
     * @param snapshot what was read in order to make them
     */
    void write(Stamp stamp, Timestamp snapshot, Map<TableId, TableDefinition> tables, List<Edit> edits, Ending ending);

    /** Commits a prepared stamp. */
    void commit(Stamp stamp, Timestamp at);

    /** Removes every trace of a stamp. */
    void abort(Stamp stamp);

    Timestamp lastCommit(FragmentId fragment);
}
