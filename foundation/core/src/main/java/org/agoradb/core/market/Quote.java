package org.agoradb.core.market;

import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;

/** A site's answer for one task. A refusal is an answer, not an exception: EXPLAIN BIDS shows its reason. */
public sealed interface Quote permits Bid, Refusal {
    TaskId task();

    SiteId site();
}
