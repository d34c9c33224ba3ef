package org.agoradb.storage;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/** The fragments stored at a site, shaped to follow their tables' definitions. Nobody writes to a table meanwhile. */
public final class Fragments {
    private static final int ROWS_PER_PASS = 10_000;

    private final Derby derby;
    private final WriteLog log;
    private final Map<FragmentId, FragmentTable> tables = new ConcurrentHashMap<>();
    private final AtomicLong lastSerial = new AtomicLong();

    Fragments(Derby derby, WriteLog log) {
        this.derby = derby;
        this.log = log;
        for (FragmentTable table : derby.call(FragmentTable::all)) {
            tables.put(table.id, table);
            lastSerial.accumulateAndGet(table.serial, Math::max);
        }
    }

    public Set<FragmentId> all() {
        return Set.copyOf(tables.keySet());
    }

    public Optional<FragmentState> state(FragmentId fragment) {
        return Optional.ofNullable(tables.get(fragment)).map(table -> table.state);
    }

    /**
     * Adds what a fragment lacks under a new definition, leaving it readable under the old one. Fails if its rows break
     * a new key; {@link #trim} then undoes the rest.
     *
     * @param fills by column id, the value that existing rows take in an added column
     */
    public void provide(FragmentId fragment, TableDefinition definition, Map<Integer, Value> fills) {
        List<KeyFormat> keys = definition.indexes().stream()
                .map(index -> new KeyFormat(definition, index))
                .toList();
        FragmentTable table = tables.get(fragment);
        if (table == null) {
            long serial = lastSerial.incrementAndGet();
            tables.put(fragment, derby.call(sql -> FragmentTable.create(sql, serial, fragment, indexIds(definition))));
            return;
        }
        reshape(table, () -> {
            table.refill(derby, RowFormat.fills(table.fills, definition.nextId(), fills));
            for (KeyFormat key : keys) {
                if (!table.indexes.contains(key.index().id())) {
                    build(table, new RowFormat(definition, table.fills), key);
                }
            }
        });
    }

    /** Removes from a fragment whatever its definition does not call for. */
    public void trim(FragmentId fragment, TableDefinition definition) {
        FragmentTable table = get(fragment, definition);
        Set<Integer> surplus = Set.copyOf(Sets.difference(table.indexes, indexIds(definition)));
        if (!surplus.isEmpty() || table.fills.getValuesCount() >= definition.nextId()) {
            reshape(table, () -> {
                surplus.forEach(index -> table.dropKey(derby, index));
                table.refill(derby, RowFormat.fills(table.fills, definition.nextId(), Map.of()));
            });
        }
    }

    public void drop(FragmentId fragment) {
        FragmentTable table = tables.get(fragment);
        if (table != null) {
            reshape(table, () -> {
                derby.run(sql -> {
                    log.erase(sql, table.serial, Timestamp.END);
                    table.drop(sql);
                });
                table.dropped = true;
                tables.remove(fragment);
            });
        }
    }

    Collection<FragmentTable> tables() {
        return tables.values();
    }

    Optional<FragmentTable> find(FragmentId fragment) {
        return Optional.ofNullable(tables.get(fragment));
    }

    FragmentTable get(FragmentId fragment, TableDefinition definition) {
        return find(fragment).orElseThrow(() -> Problem.STALE.with(definition.name()));
    }

    private void build(FragmentTable table, RowFormat rows, KeyFormat key) {
        int index = key.index().id();
        table.addKey(derby, index);
        RowRange all = table.issued();
        for (long first = all.first(); first <= all.last(); first += ROWS_PER_PASS) {
            RowRange pass = new RowRange(first, first + ROWS_PER_PASS - 1);
            derby.run(sql -> fillKeys(new Versions(sql, table, log), pass, rows, key));
        }
        derby.run(sql -> table.createIndex(sql, index));
        if (key.index().isUnique()) {
            derby.run(sql -> new Versions(sql, table, log).forEachRepeatedKey(index, version -> {
                List<@Nullable Object> row = rows.decode(version.content());
                if (key.mustBeUnique(row)) {
                    throw key.duplicate(row);
                }
            }));
        }
    }

    private static void fillKeys(Versions versions, RowRange range, RowFormat rows, KeyFormat key) throws SQLException {
        Map<Long, ByteString> keys = new LinkedHashMap<>();
        versions.forEachIn(range, version -> keys.put(version.id(), key.of(rows.decode(version.content()))));
        for (Map.Entry<Long, ByteString> entry : keys.entrySet()) {
            versions.setKey(key.index().id(), entry.getKey(), entry.getValue());
        }
    }

    private static void reshape(FragmentTable table, Runnable change) {
        table.writing.lock();
        table.structure.writeLock().lock();
        try {
            change.run();
        } finally {
            table.structure.writeLock().unlock();
            table.writing.unlock();
        }
    }

    private static Set<Integer> indexIds(TableDefinition definition) {
        return definition.indexes().stream().map(IndexDefinition::id).collect(toSet());
    }
}
