package org.agoradb.storage;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * Applies one edit to one fragment, whose writing lock is held. The second transaction to touch a row or a key fails at
 * once, so writers never wait for each other.
 */
final class Editor {
    /** Reading this many keys in a row costs about as much as looking one up. */
    private static final int KEYS_PER_LOOKUP = 8;

    private final Versions versions;
    private final TableDefinition table;
    private final Stamp stamp;
    private final Timestamp snapshot;

    Editor(Versions versions, TableDefinition table, Stamp stamp, Timestamp snapshot) {
        this.versions = versions;
        this.table = table;
        this.stamp = stamp;
        this.snapshot = snapshot;
    }

    /** {@code committed} is {@link Timestamp#END} unless the transaction commits in this same write. */
    void apply(Edit edit, Timestamp committed) throws SQLException {
        if (!edit.deletions().isEmpty()) {
            log(committed, true, delete(edit.deletions()));
        }
        if (!edit.insertions().isEmpty()) {
            log(committed, false, List.of(insert(edit.insertions(), edit.firstRow())));
        }
    }

    private void log(Timestamp committed, boolean deletion, List<RowRange> rows) throws SQLException {
        versions.log()
                .append(
                        versions.sql(),
                        new WriteLog.Entry(stamp, versions.fragment().serial, committed, deletion, rows));
    }

    private List<RowRange> delete(List<Long> rowIds) throws SQLException {
        List<RowRange> ranges = RowRange.covering(Longs.toArray(rowIds));
        if (ranges.stream().mapToLong(RowRange::size).sum() < rowIds.size()) {
            throw Problem.ROW_CHANGED_TWICE.with(table.name().name());
        }
        for (RowRange range : ranges) {
            if (versions.delete(range, stamp) < range.size()) {
                throw whyNotDeleted(range);
            }
        }
        return ranges;
    }

    private AgoraException whyNotDeleted(RowRange range) throws SQLException {
        List<Optional<Stamp>> deleters = new ArrayList<>();
        versions.forEachIn(range, version -> deleters.add(version.deleted()));
        return Collections.frequency(deleters, Optional.of(stamp)) == range.size()
                ? Problem.ROW_CHANGED_TWICE.with(table.name().name())
                : conflict("changed a row");
    }

    private RowRange insert(List<List<@Nullable Object>> rows, long firstRow) throws SQLException {
        Map<Integer, List<ByteString>> keys = new LinkedHashMap<>();
        for (IndexDefinition index : table.keyed()) {
            KeyFormat format = new KeyFormat(table, index);
            List<ByteString> indexKeys = rows.stream().map(format::of).toList();
            if (index.isUnique()) {
                checkUnique(format, rows, indexKeys);
            }
            keys.put(index.id(), indexKeys);
        }
        RowFormat format = new RowFormat(table, versions.fragment().fills);
        RowRange ids = firstRow == Edit.ANY_ROW
                ? versions.fragment().issue(rows.size())
                : versions.fragment().claim(firstRow, rows.size());
        versions.insert(
                row -> ids.first() + row,
                row -> stamp,
                rows.stream().map(format::encode).toList(),
                keys);
        return ids;
    }

    private void checkUnique(KeyFormat format, List<List<@Nullable Object>> rows, List<ByteString> keys)
            throws SQLException {
        int index = format.index().id();
        Comparator<ByteString> order = ByteString.unsignedLexicographicalComparator();
        // One pass over the keys' range spares a load in key order all its lookups.
        Optional<Set<ByteString>> taken = keys.size() == 1
                ? Optional.empty()
                : versions.keysBetween(
                        index,
                        Collections.min(keys, order),
                        Collections.max(keys, order),
                        keys.size() * KEYS_PER_LOOKUP);
        Set<ByteString> seen = new HashSet<>();
        for (int i = 0; i < keys.size(); i++) {
            List<@Nullable Object> row = rows.get(i);
            ByteString key = keys.get(i);
            if (!seen.add(key) && format.mustBeUnique(row)) {
                throw format.duplicate(row);
            }
            if ((taken.isEmpty() || taken.get().contains(key)) && format.mustBeUnique(row)) {
                versions.forEachWithKey(index, key, rival -> checkRival(rival, format, row));
            }
        }
    }

    private void checkRival(Versions.Version rival, KeyFormat format, List<@Nullable Object> row) throws SQLException {
        Optional<Stamp> deleter = rival.deleted();
        if (deleter.isPresent()) {
            boolean gone = deleter.get().equals(stamp)
                    || deleter.get().equals(rival.created())
                    || !versions.deletionTime(rival).equals(Timestamp.END);
            if (!gone) {
                throw conflict("is deleting the same key");
            }
            return;
        }
        if (!rival.created().equals(stamp)) {
            Timestamp created = versions.commitTime(rival.created());
            // A statement that had seen the rival might have done something else, as ON CONFLICT would.
            if (created.equals(Timestamp.END) || created.isAfter(snapshot)) {
                throw conflict("wrote the same key");
            }
        }
        throw format.duplicate(row);
    }

    private AgoraException conflict(String what) {
        return Problem.WRITE_CONFLICT.with(
                "another transaction " + what + " of \"" + table.name().name() + "\"");
    }
}
