package org.agoradb.storage;

import org.agoradb.core.time.Timestamp;

/**
 * Where a fragment stands, counting committed changes only.
 *
 * @param changes how many rows have ever been inserted or deleted
 * @param forgotten history up to here has been collected, so no earlier snapshot can be read
 */
public record FragmentState(long rows, long changes, Timestamp lastCommit, Timestamp forgotten) {
    static final FragmentState NEW = new FragmentState(0, 0, Timestamp.ORIGIN, Timestamp.ORIGIN);

    public boolean keeps(Timestamp snapshot) {
        return !forgotten.isAfter(snapshot);
    }

    FragmentState after(Tally tally, Timestamp commit) {
        return new FragmentState(
                rows + tally.inserted() - tally.deleted(),
                changes + tally.inserted() + tally.deleted(),
                lastCommit.max(commit),
                forgotten);
    }

    FragmentState forgetting(Timestamp upTo) {
        return new FragmentState(rows, changes, lastCommit, forgotten.max(upTo));
    }
}
