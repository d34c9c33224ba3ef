package org.agoradb.transactions;

import org.agoradb.core.time.Timestamp;

/** What became of a transaction. */
sealed interface Outcome {
    record Committed(Timestamp at) implements Outcome {}

    record Aborted() implements Outcome {}

    /** Its home is still working on it, so no client has been told that it committed. */
    record Undecided() implements Outcome {}
}
