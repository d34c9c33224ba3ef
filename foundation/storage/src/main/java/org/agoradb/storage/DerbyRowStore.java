package org.agoradb.storage;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;

/** Versions in Derby. A stamp's commit is one small write, however many rows it changed. */
final class DerbyRowStore implements RowStore {
    private final Derby derby;
    private final WriteLog log;
    private final Fragments fragments;
    private final Lanes lanes;
    private final DerbyRecords prepared;

    /** What each unsettled stamp has written. */
    private final Map<Stamp, Map<FragmentTable, Tally>> open = new ConcurrentHashMap<>();

    /** Undoes the writes that were neither prepared nor committed when the site last stopped. */
    DerbyRowStore(Derby derby, WriteLog log, Fragments fragments, Lanes lanes) {
        this.lanes = lanes;
        this.derby = derby;
        this.log = log;
        this.fragments = fragments;
        this.prepared = new DerbyRecords(derby, "prepared");
        derby.run(this::findUnsettled);
        Set<Stamp> kept = prepared().keySet();
        kept.forEach(this::written);
        List.copyOf(open.keySet()).stream()
                .filter(stamp -> !kept.contains(stamp))
                .forEach(this::abort);
    }

    private void findUnsettled(Sql sql) throws SQLException {
        for (FragmentTable fragment : fragments.tables()) {
            log.forEachBetween(sql, fragment.serial, Timestamp.END.previous(), Timestamp.END, entry -> {
                long rows = entry.rows().stream().mapToLong(RowRange::size).sum();
                written(entry.stamp())
                        .merge(fragment, entry.deletion() ? new Tally(0, rows) : new Tally(rows, 0), Tally::plus);
            });
        }
    }

    @Override
    public Map<Stamp, ByteString> prepared() {
        Map<Stamp, ByteString> notes = new LinkedHashMap<>();
        prepared.all().forEach((name, note) -> notes.put(new Stamp(Long.parseLong(name)), note));
        return notes;
    }

    @Override
    public void write(
            Stamp stamp, Timestamp snapshot, Map<TableId, TableDefinition> tables, List<Edit> edits, Ending ending) {
        if (edits.stream().anyMatch(edit -> !edit.insertions().isEmpty())) {
            derby.requireRoom();
        }
        Map<FragmentTable, Tally> earlier = written(stamp);
        Map<FragmentTable, Tally> tallies = new HashMap<>(earlier);
        Function<Edit, TableDefinition> tableOf =
                edit -> requireNonNull(tables.get(edit.fragment().table()));
        for (Edit edit : edits) {
            Tally tally = new Tally(edit.insertions().size(), edit.deletions().size());
            tallies.merge(fragments.get(edit.fragment(), tableOf.apply(edit)), tally, Tally::plus);
        }
        // Noted first, since a write that fails on a failing disk may have reached it all the same.
        open.put(stamp, tallies);
        Timestamp at = ending instanceof Ending.Commit commit ? commit.at() : Timestamp.END;
        List<List<Edit>> divided = lanes.divide(edits);
        boolean apart = divided.size() > 1;
        whileWriting(tallies.keySet(), () -> {
            if (apart) {
                // Until the ending is on disk too, these are writes like those of an earlier step, which a restart
                // undoes.
                lanes.run(divided, lane -> derby.run(sql -> apply(sql, stamp, snapshot, tableOf, lane, Timestamp.END)));
            }
            derby.run(sql -> {
                apply(sql, stamp, snapshot, tableOf, apart ? List.of() : edits, at);
                if (ending instanceof Ending.Prepare prepare) {
                    prepared.add(sql, name(stamp), prepare.note());
                } else if (ending instanceof Ending.Commit) {
                    recordCommit(sql, stamp, at, tallies, apart || !earlier.isEmpty());
                }
            });
            if (ending instanceof Ending.Commit) {
                publish(stamp, at, tallies);
            }
        });
    }

    private void apply(
            Sql sql,
            Stamp stamp,
            Timestamp snapshot,
            Function<Edit, TableDefinition> tableOf,
            List<Edit> edits,
            Timestamp committed)
            throws SQLException {
        for (Edit edit : edits) {
            FragmentTable fragment = fragments.get(edit.fragment(), tableOf.apply(edit));
            new Editor(new Versions(sql, fragment, log), tableOf.apply(edit), stamp, snapshot).apply(edit, committed);
            if (committed.equals(Timestamp.END) && !edit.insertions().isEmpty()) {
                fragment.save(sql, fragment.state);
            }
        }
    }

    @Override
    public void commit(Stamp stamp, Timestamp at) {
        Map<FragmentTable, Tally> tallies = written(stamp);
        whileWriting(tallies.keySet(), () -> {
            derby.run(sql -> {
                recordCommit(sql, stamp, at, tallies, true);
                prepared.remove(sql, name(stamp));
            });
            publish(stamp, at, tallies);
        });
    }

    /** Works a piece at a time, so that Derby's locks stay few. */
    @Override
    public void abort(Stamp stamp) {
        Map<Long, FragmentTable> bySerial = Maps.uniqueIndex(written(stamp).keySet(), fragment -> fragment.serial);
        for (WriteLog.Entry entry : derby.call(sql -> log.entriesOf(sql, stamp))) {
            FragmentTable fragment = requireNonNull(bySerial.get(entry.fragment()));
            for (WriteLog.Entry piece : entry.pieces()) {
                whileWriting(
                        Set.of(fragment),
                        () -> derby.run(sql -> {
                            new Versions(sql, fragment, log).undo(piece);
                            fragment.save(sql, fragment.state);
                        }));
            }
        }
        derby.run(sql -> {
            log.erase(sql, stamp);
            prepared.remove(sql, name(stamp));
        });
        settle(stamp);
    }

    @Override
    public Timestamp lastCommit(FragmentId fragment) {
        return fragments.state(fragment).map(FragmentState::lastCommit).orElse(Timestamp.ORIGIN);
    }

    private void recordCommit(Sql sql, Stamp stamp, Timestamp at, Map<FragmentTable, Tally> tallies, boolean logged)
            throws SQLException {
        if (logged) {
            log.commit(sql, stamp, at);
        }
        for (Map.Entry<FragmentTable, Tally> entry : tallies.entrySet()) {
            entry.getKey().save(sql, entry.getKey().state.after(entry.getValue(), at));
        }
    }

    private void publish(Stamp stamp, Timestamp at, Map<FragmentTable, Tally> tallies) {
        tallies.forEach((fragment, tally) -> fragment.state = fragment.state.after(tally, at));
        settle(stamp);
    }

    private Map<FragmentTable, Tally> written(Stamp stamp) {
        log.opened(stamp);
        return open.computeIfAbsent(stamp, unused -> new HashMap<>());
    }

    private void settle(Stamp stamp) {
        open.remove(stamp);
        log.settled(stamp);
    }

    private static void whileWriting(Set<FragmentTable> tables, Runnable work) {
        List<FragmentTable> ordered =
                tables.stream().sorted(comparing(table -> table.serial)).toList();
        ordered.forEach(table -> table.writing.lock());
        try {
            work.run();
        } finally {
            ordered.forEach(table -> table.writing.unlock());
        }
    }

    private static String name(Stamp stamp) {
        return Long.toString(stamp.value());
    }
}
