package org.agoradb.storage;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.Row;

/** The Derby table of one fragment's versions, and its entry in the list of fragments. The entry is always
 * changed first, because Derby compiles every statement anew once a transaction has changed a definition. */
final class FragmentTable {
    static final List<String> SCHEMA = List.of("""
            CREATE TABLE fragments (serial BIGINT NOT NULL, table_id CHAR(36) NOT NULL, number INT NOT NULL,
                next_row BIGINT NOT NULL, row_count BIGINT NOT NULL, changes BIGINT NOT NULL,
                last_commit BIGINT NOT NULL, forgotten BIGINT NOT NULL, indexes VARCHAR(32000) NOT NULL, fills BLOB)""", "CREATE INDEX fragments_by_serial ON fragments (serial)");

    /** A row id starts with the number of the fragment that issued it, so no two in a table are alike. */
    private static final int ROW_COUNTER_BITS = 44;

    final long serial;
    final FragmentId id;

    /** Held by whoever changes versions or the entry, until Derby has committed. */
    final Lock writing = new ReentrantLock();

    /** Readers share it. Whoever would make Derby lock the table, or would forget history, takes it alone. */
    final ReentrantReadWriteLock structure = new ReentrantReadWriteLock();

    /** What each follower of its feed has yet to fetch, by the follower's name. */
    final Map<String, Collector.Hold> holds = new ConcurrentHashMap<>();

    volatile FragmentState state = FragmentState.NEW;
    volatile Set<Integer> indexes = Set.of();
    volatile Row fills = Row.getDefaultInstance();
    volatile boolean dropped;
    private volatile long nextRow;

    private FragmentTable(long serial, FragmentId id) {
        this.serial = serial;
        this.id = id;
        this.nextRow = ((long) id.number() << ROW_COUNTER_BITS) + 1;
    }

    static List<FragmentTable> all(Sql sql) throws SQLException {
        return sql.list("SELECT * FROM fragments", FragmentTable::read);
    }

    private static FragmentTable read(ResultSet row) throws SQLException {
        FragmentTable fragment = new FragmentTable(
                row.getLong("serial"), new FragmentId(TableId.parse(row.getString("table_id")), row.getInt("number")));
        fragment.nextRow = row.getLong("next_row");
        fragment.state = new FragmentState(
                row.getLong("row_count"),
                row.getLong("changes"),
                new Timestamp(row.getLong("last_commit")),
                new Timestamp(row.getLong("forgotten")));
        fragment.indexes = Splitter.on(',')
                .omitEmptyStrings()
                .splitToStream(row.getString("indexes"))
                .map(Integer::valueOf)
                .collect(toSet());
        fragment.fills = RowFormat.parse(row.getBytes("fills"));
        return fragment;
    }

    /** Creates an empty fragment, with these indexes. */
    static FragmentTable create(Sql sql, long serial, FragmentId id, Set<Integer> indexes) throws SQLException {
        FragmentTable fragment = new FragmentTable(serial, id);
        sql.update(
                "INSERT INTO fragments VALUES (?, ?, ?, ?, 0, 0, 0, 0, ?, ?)",
                serial,
                id.table().toString(),
                id.number(),
                fragment.nextRow,
                Joiner.on(',').join(indexes),
                new byte[0]);
        sql.update("CREATE TABLE " + fragment.name()
                + " (id BIGINT NOT NULL, created BIGINT NOT NULL, deleted BIGINT NOT NULL, content VARCHAR("
                + Versions.LONGEST_INLINE + ") FOR BIT DATA, long_content BLOB"
                + indexes.stream().map(index -> ", " + keyDeclaration(index)).collect(joining()) + ")");
        sql.update("CREATE INDEX " + fragment.idIndex() + " ON " + fragment.name() + " (id)");
        for (int index : indexes) {
            fragment.createIndex(sql, index);
        }
        fragment.indexes = indexes;
        return fragment;
    }

    void drop(Sql sql) throws SQLException {
        sql.delete("fragments", "fragments_by_serial", "serial = ?", serial);
        sql.update("DROP TABLE " + name());
    }

    /** Adds an index's column, which the caller fills before {@link #createIndex}. */
    void addKey(Derby derby, int index) {
        alter(derby, "ADD COLUMN " + keyDeclaration(index), Sets.union(indexes, Set.of(index)));
    }

    void createIndex(Sql sql, int index) throws SQLException {
        sql.update("CREATE INDEX " + name() + "_" + key(index) + " ON " + name() + " (" + key(index) + ")");
    }

    void dropKey(Derby derby, int index) {
        alter(derby, "DROP COLUMN " + key(index), Sets.difference(indexes, Set.of(index)));
    }

    private void alter(Derby derby, String change, Set<Integer> after) {
        derby.run(sql -> {
            record(sql, ImmutableSortedMap.of("indexes", Joiner.on(',').join(after)));
            sql.update("ALTER TABLE " + name() + " " + change);
        });
        indexes = Set.copyOf(after);
    }

    void refill(Derby derby, Row after) {
        if (!after.equals(fills)) {
            derby.run(sql -> record(sql, ImmutableSortedMap.of("fills", after.toByteArray())));
            fills = after;
        }
    }

    /** Takes ids for new rows. They are not issued again after a restart if {@link #save} follows. */
    RowRange issue(int count) {
        return claim(nextRow, count);
    }

    /** Takes ids that the fragment's owner issued. */
    RowRange claim(long first, int count) {
        skipTo(first + count);
        return new RowRange(first, first + count - 1);
    }

    /** Issues no id below this one, if it is one of this fragment's. Says whether that is news. */
    boolean skipTo(long row) {
        boolean later = row > nextRow && row >>> ROW_COUNTER_BITS == id.number();
        if (later) {
            nextRow = row;
        }
        return later;
    }

    long nextRow() {
        return nextRow;
    }

    void save(Sql sql, FragmentState saved) throws SQLException {
        record(
                sql,
                ImmutableSortedMap.of(
                        "next_row",
                        nextRow,
                        "row_count",
                        saved.rows(),
                        "changes",
                        saved.changes(),
                        "last_commit",
                        saved.lastCommit().micros(),
                        "forgotten",
                        saved.forgotten().micros()));
    }

    private void record(Sql sql, SortedMap<String, Object> values) throws SQLException {
        sql.set("fragments", "fragments_by_serial", values, "serial = ?", serial);
    }

    String name() {
        return "f" + serial;
    }

    String idIndex() {
        return name() + "_id";
    }

    String byKey(int index) {
        return Sql.through(name(), name() + "_" + key(index));
    }

    static String key(int index) {
        return "k" + index;
    }

    private static String keyDeclaration(int index) {
        return key(index) + " VARCHAR(" + KeyFormat.LONGEST + ") FOR BIT DATA";
    }
}
