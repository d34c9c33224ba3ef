package org.agoradb.bidder;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Task;
import org.agoradb.core.time.Timestamp;
import org.agoradb.transactions.Reading;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Transactions;

/** The fragments that this site holds, as far as selling work on them goes. */
public record Stock(SiteId self, Holdings holdings, Transactions transactions) {

    boolean canRun(Task task) {
        return task.canRunAt(self);
    }

    /** A time past every acknowledged commit to what these tasks scan. A stale plan is refused. */
    Timestamp freshClock(Collection<Task> tasks) {
        Set<Reading> scanned = new HashSet<>();
        tasks.forEach(task -> task.scans().forEach(scan -> scanned.addAll(holdings.readings(scan))));
        Timestamp clock = transactions.freshClock(scanned);
        // What was settled meanwhile may have been a hand-over.
        tasks.forEach(task -> task.scans().forEach(holdings::check));
        return clock;
    }

    /** Whether a snapshot that was chosen without asking this site sees every acknowledged commit that it must. */
    boolean isFresh(Collection<Task> tasks, Snapshot snapshot) {
        freshClock(tasks);
        return tasks.stream()
                .flatMap(task -> task.scans().stream())
                .flatMap(scan -> scan.fragmentIds().stream())
                .noneMatch(fragment -> holdings.lastCommit(fragment).isAfter(snapshot.at()));
    }
}
