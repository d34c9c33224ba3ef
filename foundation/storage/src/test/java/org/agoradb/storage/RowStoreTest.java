package org.agoradb.storage;

import static org.agoradb.storage.StoredTable.PRIMARY_KEY;
import static org.agoradb.storage.StoredTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.ValueCodec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowStoreTest {
    private static final Ending MORE = new Ending.None();
    private static final ByteString NOTE = ByteString.copyFromUtf8("note");

    private StoredTable t;

    @BeforeEach
    void open(@TempDir Path folder) {
        t = new StoredTable(folder, SqlType.BIGINT, SqlType.TEXT);
    }

    @AfterEach
    void close() {
        t.close();
    }

    @Test
    void fragmentsWrittenSideBySideOutliveARestartOnlyIfPreparedOrCommitted() {
        FragmentId second = new FragmentId(t.table.id(), 2);
        t.storage.fragments().provide(second, t.table, Map.of());
        long key = 0;
        for (Ending ending : List.of(MORE, new Ending.Prepare(NOTE), new Ending.Commit(new Timestamp(10)))) {
            List<Edit> edits = new ArrayList<>();
            for (FragmentId fragment : List.of(t.fragment, second)) {
                List<List<Object>> rows = LongStream.range(key, key + 600)
                        .mapToObj(k -> row(k, "v"))
                        .toList();
                edits.add(new Edit(fragment, 1, 1, Edit.ANY_ROW, List.of(), rows));
            }
            t.storage.rows().write(t.stamp(), Timestamp.END, Map.of(t.table.id(), t.table), edits, ending);
            key += 600;
        }

        t.restart();
        t.storage.rows().prepared().keySet().forEach(stamp -> t.storage.rows().commit(stamp, new Timestamp(11)));

        assertThat(t.replay(Map.of(), new Timestamp(9), new Timestamp(10))).hasSize(600);
        assertThat(t.replay(Map.of(), Timestamp.ORIGIN, new Timestamp(11)).values())
                .hasSize(1200)
                .allMatch(row -> (Long) row.get(0) >= 600);
        assertThat(t.storage.fragments().state(second).orElseThrow().rows()).isEqualTo(1200);
    }

    @Test
    void showsUncommittedWritesOnlyToTheirOwnStamp() {
        t.insert(1L, "old");
        Stamp stamp = t.stamp();
        t.write(stamp, List.of(t.idOf(1L)), List.of(row(1L, "new")), MORE);

        assertThat(t.find(1L)).containsExactly(row(1L, "old"));
        assertThat(t.rows()).containsExactly(row(1L, "old"));
        assertThat(t.find(PRIMARY_KEY, 1L, t.now(), Optional.of(stamp)).values())
                .containsExactly(row(1L, "new"));
    }

    @Test
    void refusesDuplicateKeysWithinABatchAndAgainstStoredRows() {
        t.insert(5L, "a");

        assertFails(() -> t.commit(List.of(), List.of(row(1L, "a"), row(1L, "b"))), "23505");
        assertThatThrownBy(() -> t.commit(List.of(), List.of(row(4L, "a"), row(5L, "b"), row(6L, "c"))))
                .hasMessageContaining("t_pkey")
                .hasMessageContaining("(c1)=(5)");
        assertThat(t.rows()).containsExactly(row(5L, "a"));
    }

    @Test
    void secondWriterOfARowOrKeyGetsAConflictAndAnAbortFreesBoth() {
        t.insert(1L, "a");
        long id = t.idOf(1L);
        Stamp first = t.stamp();
        t.write(first, List.of(id), List.of(row(2L, "b")), MORE);

        assertFails(() -> t.commit(List.of(id), List.of()), "40001");
        assertFails(() -> t.insert(1L, "c"), "40001");
        assertFails(() -> t.insert(2L, "c"), "40001");

        t.storage.rows().abort(first);
        t.commit(List.of(id), List.of(row(2L, "c")));
        assertThat(t.rows()).containsExactly(row(2L, "c"));
    }

    @Test
    void anAbortOfManyPiecesFreesEveryKey() {
        t.insert(0L, "kept");
        var rows = LongStream.rangeClosed(1, 2L * Versions.REMOVALS_PER_COMMIT + 1)
                .mapToObj(key -> row(key, "a"))
                .toList();
        Stamp stamp = t.stamp();
        t.write(stamp, List.of(), rows, MORE);

        t.storage.rows().abort(stamp);

        assertThat(t.rows()).containsExactly(row(0L, "kept"));
        t.commit(List.of(), rows);
        assertThat(t.rows()).hasSize(rows.size() + 1);
    }

    @Test
    void rangesAreCutIntoPiecesOfEqualSize() {
        assertThat(RowRange.inPieces(List.of(new RowRange(1, 4), new RowRange(7, 9)), 3))
                .containsExactly(
                        List.of(new RowRange(1, 3)),
                        List.of(new RowRange(4, 4), new RowRange(7, 8)),
                        List.of(new RowRange(9, 9)));
    }

    @Test
    void tellsWhichKeysAStampHasWritten() {
        t.commit(List.of(), List.of(row(1L, "a"), row(2L, "b")));
        Stamp stamp = t.stamp();
        t.write(stamp, List.of(t.idOf(1L)), List.of(row(3L, "c")), MORE);

        assertThat(Stream.of(1L, 2L, 3L, 4L)
                        .filter(key -> t.storage
                                .reader()
                                .isWrittenBy(
                                        t.fragment,
                                        t.table,
                                        new Scan.Lookup(PRIMARY_KEY, List.of(List.of(key))),
                                        stamp)))
                .containsExactly(1L, 3L);
    }

    @Test
    void refusesToChangeOneRowTwice() {
        t.insert(1L, "a");
        long id = t.idOf(1L);
        assertFails(() -> t.commit(List.of(id, id), List.of()), "21000");

        Stamp stamp = t.stamp();
        t.write(stamp, List.of(id), List.of(), MORE);
        assertFails(() -> t.write(stamp, List.of(id), List.of(), MORE), "21000");
    }

    @Test
    void restartKeepsPreparedWritesAndUndoesTheOthers() {
        t.insert(1L, "a");
        Stamp prepared = t.stamp();
        t.write(prepared, List.of(), List.of(row(2L, "prepared")), new Ending.Prepare(NOTE));
        t.write(t.stamp(), List.of(t.idOf(1L)), List.of(row(3L, "open")), MORE);

        t.restart();

        assertThat(t.storage.rows().prepared()).isEqualTo(Map.of(prepared, NOTE));
        assertThat(t.rows()).containsExactly(row(1L, "a"));
        t.storage.rows().commit(prepared, t.now());
        t.commit(List.of(t.idOf(1L)), List.of(row(3L, "again")));
        t.restart();
        assertThat(t.rows()).containsExactly(row(2L, "prepared"), row(3L, "again"));
        assertThat(t.state().rows()).isEqualTo(2);
        assertThat(t.storage.rows().prepared()).isEmpty();
    }

    @Test
    void collectionKeepsLiveRowsAndRefusesOlderSnapshots() {
        Timestamp first = t.commit(List.of(), List.of(row(1L, "a"), row(2L, "b")));
        t.commit(List.of(t.idOf(1L)), List.of(row(1L, "c")));

        assertThat(t.storage.collector().collect(t.fragment, t.now())).isTrue();
        t.restart();

        assertThat(t.rows()).containsExactly(row(2L, "b"), row(1L, "c"));
        assertThat(t.find(1L)).containsExactly(row(1L, "c"));
        assertFails(() -> t.find(PRIMARY_KEY, 1L, first, Optional.empty()), "72000");
        assertFails(() -> t.insert(2L, "d"), "23505");
    }

    @Test
    void addedColumnTakesItsFillInOldRowsAndCanBeIndexed() {
        t.insert(1L, "a");
        int added = t.table.nextId();
        t.table = t.with(
                List.of(new ColumnDefinition(added, "n", SqlType.BIGINT, false)),
                List.of(new IndexDefinition(added + 1, "t_n", IndexDefinition.Kind.PLAIN, List.of(added))));
        t.storage.fragments().provide(t.fragment, t.table, Map.of(added, ValueCodec.encode(7L)));
        t.insert(2L, "b", null);
        t.insert(3L, "c", 7L);
        t.restart();

        assertThat(t.rows()).containsExactly(row(1L, "a", 7L), row(2L, "b", null), row(3L, "c", 7L));
        assertThat(t.find(added + 1, 7L, t.now(), Optional.empty()).values())
                .containsExactly(row(1L, "a", 7L), row(3L, "c", 7L));
    }

    @Test
    void uniqueIndexOverDuplicatesFailsAndCanBeMadeOnceTheyAreGone() {
        t.commit(List.of(), List.of(row(1L, "a"), row(2L, "a"), row(3L, null), row(4L, null)));
        TableDefinition unique = t.with(
                List.of(),
                List.of(new IndexDefinition(t.table.nextId(), "t_key", IndexDefinition.Kind.UNIQUE, List.of(2))));

        assertFails(() -> t.storage.fragments().provide(t.fragment, unique, Map.of()), "23505");
        t.storage.fragments().trim(t.fragment, t.table);
        t.commit(List.of(t.idOf(2L)), List.of());
        t.storage.fragments().provide(t.fragment, unique, Map.of());
        t.table = unique;

        t.insert(5L, null);
        t.insert(6L, "a ");
        assertFails(() -> t.insert(7L, "a"), "23505");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void everySnapshotOfARandomHistoryReadsAsItWas(long seed) {
        Random random = new Random(seed);
        Map<Object, List<Object>> model = new HashMap<>();
        Map<Timestamp, Set<List<Object>>> history = new LinkedHashMap<>();
        for (int step = 0; step < 60; step++) {
            List<Long> keys = random.longs(1 + random.nextInt(6), -10, 10)
                    .distinct()
                    .boxed()
                    .toList();
            List<Long> deletions =
                    keys.stream().filter(model::containsKey).map(t::idOf).toList();
            List<List<Object>> insertions = keys.stream()
                    .filter(key -> random.nextInt(4) > 0)
                    .map(key -> row(key, "v" + random.nextInt()))
                    .toList();
            Stamp stamp = t.stamp();
            t.write(stamp, deletions, List.of(), MORE);
            t.write(stamp, List.of(), insertions, new Ending.Prepare(NOTE));
            if (random.nextInt(4) == 0) {
                t.storage.rows().abort(stamp);
            } else {
                t.storage.rows().commit(stamp, t.now());
                keys.forEach(model::remove);
                insertions.forEach(row -> model.put(row.get(0), row));
            }
            history.put(t.now(), Set.copyOf(model.values()));
        }

        Map<Long, List<Object>> followed = Map.of();
        Timestamp previous = Timestamp.ORIGIN;
        for (Timestamp at : history.keySet()) {
            followed = t.replay(followed, previous, at);
            previous = at;
            assertThat(followed.values()).containsExactlyInAnyOrderElementsOf(history.get(at));
            assertThat(t.replay(Map.of(), Timestamp.ORIGIN, at)).isEqualTo(followed);
            assertThat(LongStream.range(-10, 10)
                            .boxed()
                            .flatMap(key -> t.find(PRIMARY_KEY, key, at, Optional.empty()).values().stream()))
                    .containsExactlyInAnyOrderElementsOf(history.get(at));
        }
        assertThat(t.state().rows()).isEqualTo(model.size());
    }

    static void assertFails(Runnable work, String sqlState) {
        assertThatThrownBy(work::run)
                .isInstanceOfSatisfying(
                        AgoraException.class, e -> assertThat(e.sqlState()).isEqualTo(sqlState));
    }
}
