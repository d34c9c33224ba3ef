package org.agoradb.storage;

import com.google.protobuf.ByteString;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.agoradb.core.time.Timestamp;

/** One fragment's versions, within one Derby transaction. */
record Versions(Sql sql, FragmentTable fragment, WriteLog log) {
    /** Longer values go into a BLOB, which Derby reads only when it is asked for. */
    static final int LONGEST_INLINE = 3000;

    /** Derby keeps something open for each row that a cursor deletes, so a transaction's time grows with their square. */
    static final int REMOVALS_PER_COMMIT = 500;

    /** The stamp in {@code deleted} of a version that nobody has deleted. */
    static final long NOBODY = 0;

    private static final String VERSION = "SELECT id, created, deleted, content, long_content FROM ";

    /** A version under a cursor. */
    record Version(ResultSet row) {
        long id() throws SQLException {
            return row.getLong(1);
        }

        Stamp created() throws SQLException {
            return new Stamp(row.getLong(2));
        }

        Optional<Stamp> deleted() throws SQLException {
            long stamp = row.getLong(3);
            return stamp == NOBODY ? Optional.empty() : Optional.of(new Stamp(stamp));
        }

        byte[] content() throws SQLException {
            byte[] inline = row.getBytes(4);
            return inline == null ? row.getBytes(5) : inline;
        }
    }

    interface Visitor {
        void visit(Version version) throws SQLException;
    }

    /** When a stamp committed, or a later time that no readable snapshot precedes; {@code END} if it has not. */
    Timestamp commitTime(Stamp stamp) throws SQLException {
        if (stamp.tellsItsCommit()) {
            return new Timestamp(-stamp.value());
        }
        Timestamp logged = log.commitTime(sql, stamp);
        Timestamp forgotten = fragment.state.forgotten();
        return logged.equals(Timestamp.END) && stamp.value() <= forgotten.micros() ? forgotten : logged;
    }

    Timestamp deletionTime(Version version) throws SQLException {
        Optional<Stamp> deleted = version.deleted();
        return deleted.isEmpty() ? Timestamp.END : commitTime(deleted.get());
    }

    void forEachIn(RowRange range, Visitor visitor) throws SQLException {
        sql.forEach(
                VERSION + Sql.through(fragment.name(), fragment.idIndex()) + "WHERE id BETWEEN ? AND ?",
                row -> visitor.visit(new Version(row)),
                range.first(),
                range.last());
    }

    void forEachWithKey(int index, ByteString prefix, Visitor visitor) throws SQLException {
        sql.forEach(
                VERSION + keyRange(index),
                row -> visitor.visit(new Version(row)),
                prefix.toByteArray(),
                KeyFormat.past(prefix).toByteArray());
    }

    /** The keys from one to another, of all versions; nothing if there are more than {@code most}. */
    Optional<Set<ByteString>> keysBetween(int index, ByteString least, ByteString greatest, int most)
            throws SQLException {
        Set<ByteString> keys = new HashSet<>();
        try (PreparedStatement statement =
                        sql.prepare("SELECT " + FragmentTable.key(index) + " FROM " + keyRange(index));
                ResultSet rows = Sql.bind(statement, least.toByteArray(), greatest.toByteArray())
                        .executeQuery()) {
            for (int seen = 0; rows.next(); seen++) {
                if (seen == most) {
                    return Optional.empty();
                }
                keys.add(ByteString.copyFrom(rows.getBytes(1)));
            }
        }
        return Optional.of(keys);
    }

    /** Visits each key that more than one version has, of those that nobody has deleted. */
    void forEachRepeatedKey(int index, Visitor visitor) throws SQLException {
        String key = FragmentTable.key(index);
        byte[][] previous = {new byte[0]};
        sql.forEach(
                "SELECT id, created, deleted, content, long_content, " + key + " FROM " + fragment.byKey(index)
                        + "WHERE deleted = " + NOBODY + " ORDER BY " + key,
                row -> {
                    byte[] current = row.getBytes(6);
                    if (Arrays.equals(current, previous[0])) {
                        visitor.visit(new Version(row));
                    }
                    previous[0] = current;
                });
    }

    /** Stores rows, each with the id and creator given for its position. {@code keys} gives, for each index, every row's key. */
    void insert(
            IntToLongFunction ids,
            IntFunction<Stamp> creators,
            List<byte[]> contents,
            Map<Integer, List<ByteString>> keys)
            throws SQLException {
        new Insertion(sql, fragment, ids, creators, keys).store(contents);
    }

    void setKey(int index, long id, ByteString key) throws SQLException {
        sql.set(fragment.name(), fragment.idIndex(), FragmentTable.key(index), key.toByteArray(), "id = ?", id);
    }

    /** Marks the versions that nobody has deleted yet, and says how many they were. */
    int delete(RowRange range, Stamp stamp) throws SQLException {
        return replaceDeleter(range, NOBODY, stamp.value());
    }

    /** Takes back what a log entry records. */
    void undo(WriteLog.Entry entry) throws SQLException {
        for (RowRange range : entry.rows()) {
            if (entry.deletion()) {
                replaceDeleter(range, entry.stamp().value(), NOBODY);
            } else {
                remove(range);
            }
        }
    }

    void removeDeleted(RowRange range) throws SQLException {
        sql.delete(
                fragment.name(),
                fragment.idIndex(),
                "id BETWEEN ? AND ? AND deleted <> " + NOBODY,
                range.first(),
                range.last());
    }

    /** Has the versions whose stamps are later than a time say that they committed at it. */
    void redate(RowRange range, Timestamp latest) throws SQLException {
        sql.set(
                fragment.name(),
                fragment.idIndex(),
                "created",
                Stamp.committedAt(latest).value(),
                "id BETWEEN ? AND ? AND ABS(created) > ?",
                range.first(),
                range.last(),
                latest.micros());
    }

    Optional<Long> firstIdAfter(long id) throws SQLException {
        return sql.first(
                "SELECT id FROM " + Sql.through(fragment.name(), fragment.idIndex()) + "WHERE id > ? ORDER BY id",
                row -> row.getLong(1),
                id);
    }

    void remove(RowRange range) throws SQLException {
        sql.delete(fragment.name(), fragment.idIndex(), " id BETWEEN ? AND ?", range.first(), range.last());
    }

    private int replaceDeleter(RowRange range, long from, long to) throws SQLException {
        return sql.set(
                fragment.name(),
                fragment.idIndex(),
                "deleted",
                to,
                "id BETWEEN ? AND ? AND deleted = ?",
                range.first(),
                range.last(),
                from);
    }

    private String keyRange(int index) {
        return fragment.byKey(index) + "WHERE " + FragmentTable.key(index) + " BETWEEN ? AND ?";
    }
}
