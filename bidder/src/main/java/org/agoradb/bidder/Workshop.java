package org.agoradb.bidder;

import java.util.List;
import java.util.Map;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Task;
import org.agoradb.transactions.Snapshot;

/** Where this site's tasks run. */
public interface Workshop {
    /** Running tasks for each core. */
    double load();

    /** Starts tasks without waiting for them, and gives the way to stop them. */
    Runnable start(
            String query, Snapshot snapshot, List<Task> tasks, Map<TaskId, SiteId> winners, Deliveries deliveries);
}
