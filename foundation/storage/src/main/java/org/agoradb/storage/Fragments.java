package org.agoradb.storage;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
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

    interface Pass {
        void over(Versions versions, RowRange rows) throws SQLException;
    }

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
        provide(fragment, definition, fills, true);
    }

    /** As {@link #provide}, for rows that lag behind their owner's and so say nothing about a new key. */
    public void provideUnchecked(FragmentId fragment, TableDefinition definition, Map<Integer, Value> fills) {
        provide(fragment, definition, fills, false);
    }

    private void provide(FragmentId fragment, TableDefinition definition, Map<Integer, Value> fills, boolean checked) {
        List<KeyFormat> keys = definition.keyed().stream()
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
                    build(table, new RowFormat(definition, table.fills), key, checked);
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

    /** The first of so many row ids that will never be issued again. */
    public long reserveRows(FragmentId fragment, TableDefinition definition, int count) {
        FragmentTable table = get(fragment, definition);
        table.writing.lock();
        try {
            long first = table.issue(count).first();
            derby.run(sql -> table.save(sql, table.state));
            return first;
        } finally {
            table.writing.unlock();
        }
    }

    /** Tells a fragment's rows here from those that it had here before it left or was emptied; 0 if it is not here. */
    public long incarnation(FragmentId fragment) {
        return find(fragment).map(table -> table.serial).orElse(0L);
    }

    public long nextRow(FragmentId fragment, TableDefinition definition) {
        return get(fragment, definition).nextRow();
    }

    /** Begins to take in what follows a fragment's last commit. {@code check} runs before each write, and may refuse it. */
    public Intake intake(FragmentId fragment, TableDefinition definition, Runnable check) {
        rewind(fragment);
        return new Intake(derby, log, get(fragment, definition), definition, check);
    }

    /** Removes what an intake left unfinished. */
    public void rewind(FragmentId fragment) {
        find(fragment).ifPresent(table -> {
            table.writing.lock();
            try {
                Timestamp whole = table.state.lastCommit();
                List<WriteLog.Entry> partial = new ArrayList<>();
                derby.run(sql -> log.forEachBetween(
                        sql, table.serial, whole, Timestamp.END.previous(), entry -> partial.addAll(entry.pieces())));
                for (WriteLog.Entry entry : partial) {
                    derby.run(sql -> new Versions(sql, table, log).undo(entry));
                }
                derby.run(sql -> log.eraseImported(sql, table.serial, whole));
            } finally {
                table.writing.unlock();
            }
        });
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

    private void build(FragmentTable table, RowFormat rows, KeyFormat key, boolean checked) {
        int index = key.index().id();
        table.addKey(derby, index);
        inPasses(derby, log, table, (versions, pass) -> fillKeys(versions, pass, rows, key));
        derby.run(sql -> table.createIndex(sql, index));
        if (checked && key.index().isUnique()) {
            derby.run(sql -> new Versions(sql, table, log).forEachRepeatedKey(index, version -> {
                List<@Nullable Object> row = rows.decode(version.content());
                if (key.mustBeUnique(row)) {
                    throw key.duplicate(row);
                }
            }));
        }
    }

    /** Goes over all of a fragment's versions, a bounded number in each Derby transaction. */
    static void inPasses(Derby derby, WriteLog log, FragmentTable table, Pass pass) {
        LongFunction<Optional<Long>> after = id -> derby.call(sql -> new Versions(sql, table, log).firstIdAfter(id));
        for (Optional<Long> first = after.apply(0); first.isPresent(); ) {
            RowRange rows = new RowRange(first.get(), first.get() + ROWS_PER_PASS - 1);
            derby.run(sql -> pass.over(new Versions(sql, table, log), rows));
            first = after.apply(rows.last());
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

    static Set<Integer> indexIds(TableDefinition definition) {
        return definition.keyed().stream().map(IndexDefinition::id).collect(toSet());
    }
}
