package org.agoradb.transactions;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.storage.Edit;

/** What a participant needs from its site's catalog. */
public interface Tables {
    /**
     * The definition under which an edit is made: the one that {@code staged} brings, or else the current one. Refuses
     * an edit planned for another version, or for a fragment that this site does not hold under that epoch.
     */
    TableDefinition definitionFor(Edit edit, Optional<Amendment> staged);

    /** Refuses a fragment unless this site takes part in every commit to it. */
    void requireCurrent(FragmentId fragment);

    /** Checks an amendment and does all of its work that could fail, showing none of it yet. */
    void stage(Amendment amendment);

    /** Makes a staged amendment durable and visible. Repeated if a crash interrupts it. */
    void commit(Amendment amendment);

    /** Undoes however much of an amendment was staged. */
    void abort(Amendment amendment);

    /** After a restart, undoes whatever was staged for any amendment but these. */
    void recover(List<Amendment> inDoubt);
}
