package org.agoradb.storage;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.List;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.time.Timestamp;

/** Removes the versions that were deleted long enough ago, and the log of that time. */
public final class Collector {
    /** Bounds the work, and the wait of writers, in one call. */
    private static final int ENTRIES_PER_PASS = 2000;

    /** History after a time is kept until {@link System#nanoTime} reaches {@code until}. */
    record Hold(Timestamp after, long until) {}

    private final Derby derby;
    private final WriteLog log;
    private final Fragments fragments;

    Collector(Derby derby, WriteLog log, Fragments fragments) {
        this.derby = derby;
        this.log = log;
        this.fragments = fragments;
    }

    /** Keeps a fragment's changes after a time for a follower, for a while or until that follower holds another. */
    public void hold(FragmentId fragment, String follower, Timestamp after, Duration lease) {
        fragments
                .find(fragment)
                .ifPresent(table -> table.holds.put(follower, new Hold(after, System.nanoTime() + lease.toNanos())));
    }

    /** Forgets some or all of a fragment's history up to a time, and says whether it did. It yields to readers. */
    public boolean collect(FragmentId fragment, Timestamp upTo) {
        FragmentTable table = fragments.find(fragment).orElse(null);
        if (table == null || !table.state.lastCommit().isAfter(table.state.forgotten())) {
            return false;
        }
        // Every unsettled stamp stays above what is forgotten, so a lesser stamp that the log lacks has committed.
        table.holds.values().removeIf(hold -> System.nanoTime() - hold.until() > 0);
        Timestamp limit =
                table.holds.values().stream().map(Hold::after).reduce(log.beforeUnsettled(upTo), Comparators::min);
        List<WriteLog.Entry> entries = derby.call(sql -> log.oldest(sql, table.serial, limit, ENTRIES_PER_PASS));
        if (entries.isEmpty() || !forget(table, entries.get(entries.size() - 1).committed())) {
            return false;
        }
        List<RowRange> dead = entries.stream()
                .filter(WriteLog.Entry::deletion)
                .flatMap(entry -> entry.rows().stream())
                .toList();
        RowRange.inPieces(dead, Versions.REMOVALS_PER_COMMIT).forEach(piece -> remove(table, piece));
        change(
                table,
                sql -> log.erase(
                        sql, table.serial, entries.get(entries.size() - 1).committed()));
        return true;
    }

    private void remove(FragmentTable table, List<RowRange> dead) {
        change(table, sql -> {
            for (RowRange range : dead) {
                new Versions(sql, table, log).remove(range);
            }
        });
    }

    private boolean forget(FragmentTable table, Timestamp upTo) {
        table.writing.lock();
        try {
            if (table.dropped || !table.structure.writeLock().tryLock()) {
                return false;
            }
            try {
                FragmentState after = table.state.forgetting(upTo);
                derby.run(sql -> table.save(sql, after));
                table.state = after;
                return true;
            } finally {
                table.structure.writeLock().unlock();
            }
        } finally {
            table.writing.unlock();
        }
    }

    private void change(FragmentTable table, Derby.Action action) {
        table.writing.lock();
        try {
            if (!table.dropped) {
                derby.run(action);
            }
        } finally {
            table.writing.unlock();
        }
    }
}
