package org.agoradb.streams.flow;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.SortKey;
import org.jspecify.annotations.Nullable;

/** Holds rows until their time has been passed, and then gives them to its reader in order. */
final class Sequencer implements Stateful {
    /** Its watermark is the least time of a row that it has yet to take. Its kinds of saved row start at 1. */
    interface Reader extends Stateful {
        /** Rows of one time. */
        void take(long time, List<List<@Nullable Object>> rows);

        /** Whether rows of one time may come in several parts, which spares the wait for a later event. */
        boolean takesTiesApart();
    }

    private static final long WAITING = 0;

    private final Cells row;
    private final Tuple route;
    private final Term time;
    private final Progress progress;
    private final Comparator<List<@Nullable Object>> order;
    private final boolean eager;
    private final Reader reader;
    private final NavigableMap<Long, List<List<@Nullable Object>>> waiting = new TreeMap<>();

    /** @param order within one time; rows that it does not tell apart stay as they came */
    record Sequence(
            List<Column> columns, List<Column> partition, Column time, Progress progress, List<SortKey> order) {}

    Sequencer(Sequence sequence, Terms terms, Reader reader) {
        this.row = terms.cells(sequence.columns);
        this.route = terms.cells(sequence.partition);
        this.time = terms.cell(sequence.time);
        this.progress = sequence.progress;
        this.order = Terms.ordering(sequence.order, sequence.columns);
        this.eager = sequence.order.isEmpty() && reader.takesTiesApart();
        this.reader = reader;
    }

    /** A reader that only passes the rows on. */
    static Reader passing(Cells row, Runnable next) {
        return new Reader() {
            @Override
            public void take(long time, List<List<@Nullable Object>> rows) {
                for (List<@Nullable Object> each : rows) {
                    row.load(each);
                    next.run();
                }
            }

            @Override
            public boolean takesTiesApart() {
                return true;
            }

            @Override
            public void advance(long watermark, boolean flush) {}

            @Override
            public void save(Saver saver) {}

            @Override
            public void restore(long kind, List<@Nullable Object> saved) {}
        };
    }

    Tuple route() {
        return route;
    }

    void add() {
        waiting.computeIfAbsent(time.micros(), unused -> new ArrayList<>()).add(row.read());
    }

    @Override
    public void advance(long watermark, boolean flush) {
        Map<Long, List<List<@Nullable Object>>> due = waiting.headMap(progress.least(watermark, flush), eager);
        due.forEach((at, rows) -> {
            rows.sort(order);
            reader.take(at, rows);
        });
        due.clear();
        reader.advance(progress.least(watermark, false), flush);
    }

    @Override
    public void fallSilent(long latest) {
        reader.fallSilent(progress.highest().applyAsLong(latest));
    }

    @Override
    public void save(Saver saver) {
        reader.save(saver);
        for (List<@Nullable Object> each : Iterables.concat(waiting.values())) {
            row.load(each);
            saver.add(route, WAITING, each, List.of());
        }
    }

    @Override
    public void restore(long kind, List<@Nullable Object> saved) {
        if (kind == WAITING) {
            row.load(saved);
            add();
        } else {
            reader.restore(kind, saved);
        }
    }
}
