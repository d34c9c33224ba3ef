package org.agoradb.storage;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * Stores a stretch of another fragment's change feed, keeping its row ids and commit times. Until it is {@link
 * #complete}, what it has stored lies past the fragment's last commit, where nobody reads and {@link Fragments#rewind}
 * removes it.
 */
public final class Intake implements ChangeConsumer {
    private record Birth(long rowId, Timestamp at, List<@Nullable Object> values) {}

    private final Derby derby;
    private final WriteLog log;
    private final FragmentTable fragment;
    private final TableDefinition table;
    private final Runnable check;
    private final List<Birth> births = new ArrayList<>();
    private final ListMultimap<Timestamp, Long> deaths = ArrayListMultimap.create();
    private Tally tally = new Tally(0, 0);

    Intake(Derby derby, WriteLog log, FragmentTable fragment, TableDefinition table, Runnable check) {
        this.derby = derby;
        this.log = log;
        this.fragment = fragment;
        this.table = table;
        this.check = check;
    }

    @Override
    public void inserted(long rowId, Timestamp at, List<@Nullable Object> values) {
        births.add(new Birth(rowId, at, values));
    }

    /** A row that is not here is passed over: it went to the other half of a split. */
    @Override
    public void deleted(long rowId, Timestamp at) {
        deaths.put(at, rowId);
    }

    /** Writes what it has been given so far. */
    public void flush() {
        if (!births.isEmpty()) {
            derby.requireRoom();
        }
        write(() -> derby.run(sql -> {
            Versions versions = new Versions(sql, fragment, log);
            insert(versions);
            tally = tally.plus(new Tally(births.size(), delete(versions)));
        }));
        births.clear();
        deaths.clear();
    }

    /**
     * Makes all that was flushed part of the fragment.
     *
     * @param forgotten up to when the history that it was given had been collected
     * @param nextRow the first row id that the source has not issued
     */
    public void complete(Timestamp lastCommit, Timestamp forgotten, long nextRow) {
        write(() -> {
            FragmentState after = fragment.state.after(tally, lastCommit).forgetting(forgotten);
            if (fragment.skipTo(nextRow) || !after.equals(fragment.state)) {
                derby.run(sql -> fragment.save(sql, after));
                fragment.state = after;
            }
        });
    }

    private void insert(Versions versions) throws SQLException {
        Map<Integer, List<ByteString>> keys = new LinkedHashMap<>();
        for (IndexDefinition index : table.keyed()) {
            KeyFormat format = new KeyFormat(table, index);
            keys.put(index.id(), Lists.transform(births, birth -> format.of(birth.values())));
        }
        RowFormat format = new RowFormat(table, fragment.fills);
        versions.insert(
                row -> births.get(row).rowId(),
                row -> Stamp.committedAt(births.get(row).at()),
                births.stream().map(birth -> format.encode(birth.values())).toList(),
                keys);
        ListMultimap<Timestamp, Long> byCommit = ArrayListMultimap.create();
        births.forEach(birth -> byCommit.put(birth.at(), birth.rowId()));
        for (Timestamp at : byCommit.keySet()) {
            log(versions, at, false, RowRange.covering(Longs.toArray(byCommit.get(at))));
        }
    }

    private long delete(Versions versions) throws SQLException {
        long deleted = 0;
        for (Timestamp at : deaths.keySet()) {
            List<RowRange> found = new ArrayList<>();
            for (RowRange range : RowRange.covering(Longs.toArray(deaths.get(at)))) {
                int rows = versions.delete(range, Stamp.committedAt(at));
                deleted += rows;
                if (rows > 0) {
                    found.add(range);
                }
            }
            log(versions, at, true, found);
        }
        return deleted;
    }

    private void log(Versions versions, Timestamp at, boolean deletion, List<RowRange> rows) throws SQLException {
        log.append(versions.sql(), new WriteLog.Entry(Stamp.committedAt(at), fragment.serial, at, deletion, rows));
    }

    private void write(Runnable change) {
        fragment.writing.lock();
        try {
            check.run();
            if (fragment.dropped || !fragment.indexes.equals(Fragments.indexIds(table))) {
                throw Problem.STALE.with(table.name());
            }
            change.run();
        } finally {
            fragment.writing.unlock();
        }
    }
}
