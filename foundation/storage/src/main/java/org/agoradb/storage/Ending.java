package org.agoradb.storage;

import com.google.protobuf.ByteString;
import org.agoradb.core.time.Timestamp;

/** What a write does last, in the same trip to the disk. */
public sealed interface Ending {
    /** More writes may follow. A restart undoes them all. */
    record None() implements Ending {}

    /** Keeps the writes and the note through restarts until they are committed or aborted. */
    record Prepare(ByteString note) implements Ending {}

    /** Commits. */
    record Commit(Timestamp at) implements Ending {}
}
