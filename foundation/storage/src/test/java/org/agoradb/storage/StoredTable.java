package org.agoradb.storage;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.SqlType;

/** One fragment of a table in real storage, with a clock that counts. */
final class StoredTable implements AutoCloseable {
    static final int PRIMARY_KEY = 100;

    private final Path folder;
    private long time;
    Storage storage;
    TableDefinition table;
    final FragmentId fragment;

    /** The first column is the primary key. */
    StoredTable(Path folder, SqlType... types) {
        this(folder, Disk.under(folder), types);
    }

    StoredTable(Path folder, Disk disk, SqlType... types) {
        this.folder = folder;
        this.storage = Storage.open(folder, disk);
        List<ColumnDefinition> columns = IntStream.range(0, types.length)
                .mapToObj(i -> new ColumnDefinition(i + 1, "c" + (i + 1), types[i], false))
                .toList();
        this.table = new TableDefinition(
                TableId.random(),
                1,
                new QualifiedName("public", "t"),
                columns,
                List.of(new IndexDefinition(PRIMARY_KEY, "t_pkey", IndexDefinition.Kind.PRIMARY, List.of(1))),
                List.of(),
                Placement.at(new SiteId("site1")),
                PRIMARY_KEY + 1);
        this.fragment = new FragmentId(table.id(), 1);
        storage.fragments().provide(fragment, table, Map.of());
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    TableDefinition with(List<ColumnDefinition> columns, List<IndexDefinition> indexes) {
        return new TableDefinition(
                table.id(),
                table.version() + 1,
                table.name(),
                Stream.concat(table.columns().stream(), columns.stream()).toList(),
                Stream.concat(table.indexes().stream(), indexes.stream()).toList(),
                List.of(),
                table.placement(),
                table.nextId() + columns.size() + indexes.size());
    }

    Timestamp now() {
        return new Timestamp(++time);
    }

    Stamp stamp() {
        return new Stamp(++time);
    }

    /** Aborts the stamp if the write fails, as a participant does. */
    void write(Stamp stamp, List<Long> deletions, List<List<Object>> insertions, Ending ending) {
        try {
            storage.rows()
                    .write(
                            stamp,
                            Timestamp.END,
                            Map.of(table.id(), table),
                            List.of(new Edit(fragment, table.version(), 1, Edit.ANY_ROW, deletions, insertions)),
                            ending);
        } catch (AgoraException e) {
            storage.rows().abort(stamp);
            throw e;
        }
    }

    Timestamp commit(List<Long> deletions, List<List<Object>> insertions) {
        Stamp stamp = stamp();
        Timestamp at = now();
        write(stamp, deletions, insertions, new Ending.Commit(at));
        return at;
    }

    Timestamp insert(Object... values) {
        return commit(List.of(), List.of(row(values)));
    }

    /** The rows with a key, by row id. */
    Map<Long, List<Object>> find(int index, Object key, Timestamp at, Optional<Stamp> own) {
        Map<Long, List<Object>> found = new TreeMap<>();
        storage.reader().lookUp(fragment, table, new Scan.Lookup(index, List.of(List.of(key))), at, own, found::put);
        return found;
    }

    Collection<List<Object>> find(Object key) {
        return find(PRIMARY_KEY, key, now(), Optional.empty()).values();
    }

    long idOf(Object key) {
        return Iterables.getOnlyElement(
                find(PRIMARY_KEY, key, now(), Optional.empty()).keySet());
    }

    /** Applies the change feed to some rows by id. */
    Map<Long, List<Object>> replay(Map<Long, List<Object>> rows, Timestamp after, Timestamp upTo) {
        Map<Long, List<Object>> result = new TreeMap<>(rows);
        Set<Long> deleted = new HashSet<>();
        storage.reader().changes(fragment, table, after, upTo, new ChangeConsumer() {
            @Override
            public void inserted(long rowId, Timestamp at, List<Object> values) {
                result.put(rowId, values);
            }

            @Override
            public void deleted(long rowId, Timestamp at) {
                deleted.add(rowId);
            }
        });
        result.keySet().removeAll(deleted);
        return result;
    }

    Collection<List<Object>> rows() {
        return replay(Map.of(), Timestamp.ORIGIN, now()).values();
    }

    FragmentState state() {
        return storage.fragments().state(fragment).orElseThrow();
    }

    void restart() {
        storage.close();
        storage = Storage.open(folder);
    }

    @Override
    public void close() {
        storage.close();
    }
}
