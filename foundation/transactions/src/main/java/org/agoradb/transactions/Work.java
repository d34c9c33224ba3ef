package org.agoradb.transactions;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Edit;

/**
 * What a transaction asks of one site in one step.
 *
 * @param snapshot what the statement read in order to make its edits; {@link Timestamp#END} if it read nothing
 */
public record Work(Optional<Amendment> amendment, Timestamp snapshot, List<Edit> edits) {
    static final Work NONE = editing(Timestamp.END, List.of());

    public static Work editing(Timestamp snapshot, List<Edit> edits) {
        return new Work(Optional.empty(), snapshot, edits);
    }

    public static Work amending(Amendment amendment) {
        return new Work(Optional.of(amendment), Timestamp.END, List.of());
    }
}
