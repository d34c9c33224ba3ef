package org.agoradb.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.time.Timestamp;

/** Which rows each stamp inserted or deleted, and when it committed. */
final class WriteLog {
    static final List<String> SCHEMA = List.of(
            """
            CREATE TABLE writes (stamp BIGINT NOT NULL, fragment BIGINT NOT NULL, committed BIGINT NOT NULL,
              deletion BOOLEAN NOT NULL, row_ranges VARCHAR(4096) FOR BIT DATA NOT NULL)""",
            "CREATE INDEX writes_by_stamp ON writes (stamp)",
            "CREATE INDEX writes_by_commit ON writes (fragment, committed)");

    private static final String BY_STAMP = Sql.through("writes", "writes_by_stamp");
    private static final String BY_COMMIT = Sql.through("writes", "writes_by_commit");
    private static final String ENTRY = "SELECT stamp, fragment, committed, deletion, row_ranges FROM ";
    private static final int RANGES_PER_ENTRY = 256;
    private static final int CACHED_COMMITS = 100_000;

    /** Until it commits, an entry's time is {@link Timestamp#END}. */
    record Entry(Stamp stamp, long fragment, Timestamp committed, boolean deletion, List<RowRange> rows) {
        /** Each small enough to be undone in one Derby transaction. */
        List<Entry> pieces() {
            return RowRange.inPieces(rows, Versions.REMOVALS_PER_COMMIT).stream()
                    .map(piece -> new Entry(stamp, fragment, committed, deletion, piece))
                    .toList();
        }
    }

    interface EntryVisitor {
        void visit(Entry entry) throws SQLException;
    }

    private final Set<Stamp> unsettled = ConcurrentHashMap.newKeySet();
    private final Cache<Stamp, Timestamp> commits = Caffeine.newBuilder()
            .maximumSize(CACHED_COMMITS)
            .executor(Runnable::run)
            .build();

    /** Hides a stamp's versions, whatever Derby shows of its entries, until it is {@link #settled}. */
    void opened(Stamp stamp) {
        unsettled.add(stamp);
    }

    void settled(Stamp stamp) {
        unsettled.remove(stamp);
    }

    /** The latest time, up to {@code limit}, that is before every unsettled stamp. */
    Timestamp beforeUnsettled(Timestamp limit) {
        return new Timestamp(
                unsettled.stream().mapToLong(stamp -> stamp.value() - 1).reduce(limit.micros(), Math::min));
    }

    /** When a stamp committed; {@link Timestamp#END} if it has not. */
    Timestamp commitTime(Sql sql, Stamp stamp) throws SQLException {
        if (unsettled.contains(stamp)) {
            return Timestamp.END;
        }
        Timestamp cached = commits.getIfPresent(stamp);
        if (cached != null) {
            return cached;
        }
        Timestamp logged = sql.first(
                        "SELECT committed FROM " + BY_STAMP + "WHERE stamp = ?",
                        row -> new Timestamp(row.getLong(1)),
                        stamp.value())
                .orElse(Timestamp.END);
        commits.put(stamp, logged);
        return logged;
    }

    void append(Sql sql, Entry entry) throws SQLException {
        for (List<RowRange> rows : Lists.partition(entry.rows(), RANGES_PER_ENTRY)) {
            sql.update(
                    "INSERT INTO writes VALUES (?, ?, ?, ?, ?)",
                    entry.stamp().value(),
                    entry.fragment(),
                    entry.committed().micros(),
                    entry.deletion(),
                    RowRange.encode(rows));
        }
    }

    void commit(Sql sql, Stamp stamp, Timestamp at) throws SQLException {
        sql.set("writes", "writes_by_stamp", "committed", at.micros(), "stamp = ?", stamp.value());
    }

    void erase(Sql sql, Stamp stamp) throws SQLException {
        sql.delete("writes", "writes_by_stamp", " stamp = ?", stamp.value());
    }

    void erase(Sql sql, long fragment, Timestamp upTo) throws SQLException {
        sql.delete("writes", "writes_by_commit", " fragment = ? AND committed <= ?", fragment, upTo.micros());
    }

    /** Erases the entries that came from another fragment's feed and are later than a time. */
    void eraseImported(Sql sql, long fragment, Timestamp after) throws SQLException {
        sql.delete(
                "writes", "writes_by_commit", "fragment = ? AND committed > ? AND stamp < 0", fragment, after.micros());
    }

    List<Entry> entriesOf(Sql sql, Stamp stamp) throws SQLException {
        return sql.list(ENTRY + BY_STAMP + "WHERE stamp = ?", WriteLog::entry, stamp.value());
    }

    /** Visits a fragment's entries in commit order, from just after one time up to another. */
    void forEachBetween(Sql sql, long fragment, Timestamp after, Timestamp upTo, EntryVisitor visitor)
            throws SQLException {
        sql.forEach(
                ENTRY + BY_COMMIT
                        + "WHERE fragment = ? AND committed > ? AND committed <= ? ORDER BY fragment, committed",
                row -> visitor.visit(entry(row)),
                fragment,
                after.micros(),
                upTo.micros());
    }

    /** A fragment's first entries up to a time: about {@code most} of them, in whole commits. */
    List<Entry> oldest(Sql sql, long fragment, Timestamp upTo, int most) throws SQLException {
        Timestamp last = sql.first(
                        "SELECT committed FROM " + BY_COMMIT + "WHERE fragment = ? AND committed <= ?"
                                + " ORDER BY fragment, committed OFFSET ? ROWS FETCH FIRST ROW ONLY",
                        row -> new Timestamp(row.getLong(1)),
                        fragment,
                        upTo.micros(),
                        most)
                .orElse(upTo);
        List<Entry> entries = new ArrayList<>();
        forEachBetween(sql, fragment, Timestamp.ORIGIN, last, entries::add);
        return entries;
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                new Stamp(row.getLong(1)),
                row.getLong(2),
                new Timestamp(row.getLong(3)),
                row.getBoolean(4),
                RowRange.decode(row.getBytes(5)));
    }
}
