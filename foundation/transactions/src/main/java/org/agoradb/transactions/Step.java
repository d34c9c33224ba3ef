package org.agoradb.transactions;

import org.agoradb.core.time.Timestamp;

/**
 * One message from a transaction's home to a participant.
 *
 * @param sequence counts this branch's steps from 0, so that a participant notices if a restart lost the earlier ones
 * @param clock the home's clock, so that what a session did first also commits first
 */
record Step(TransactionId transaction, int sequence, Timestamp clock, Work work, Then then) {
    /** What the participant does after the work. */
    enum Then {
        WAIT,
        PREPARE,
        /** The transaction has no other branch, so this one decides. */
        COMMIT
    }
}
