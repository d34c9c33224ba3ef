package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator.Segmentation;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Sessions, windows of so many rows, and windows that break on a value. A window's rows are given when it ends. */
final class Segmenter implements Sequencer.Reader {
    private static final long COUNT = 1;
    private static final long ROW = 2;

    /** One key's open window, which may be empty, and how many it has had before. */
    private static final class Partition {
        final List<@Nullable Object> values;
        final List<List<@Nullable Object>> rows = new ArrayList<>();
        List<@Nullable Object> breaksOn = List.of();
        long start;
        long last;
        long ended;

        Partition(List<@Nullable Object> values) {
            this.values = values;
        }
    }

    private final Segmentation cut;
    private final Cells row;
    private final Cells key;
    private final Term time;
    private final Tuple by;
    private final Cells added;
    private final Runnable next;
    private final long gap;
    private final Map<List<@Nullable Object>, Partition> partitions = new LinkedHashMap<>();
    private final Alarms<Partition> sessions = new Alarms<>();
    private long silentSince;

    Segmenter(Segmentation cut, Terms terms, Runnable next) {
        this.cut = cut;
        this.row = terms.cells(cut.input().columns());
        this.key = terms.cells(cut.partition());
        this.time = terms.cell(cut.time());
        this.by = terms.tuple(List.of(cut.by()));
        this.added = terms.cells(cut.added());
        this.next = next;
        this.gap = cut.kind() == Segmentation.Kind.SESSION ? gap(cut) : 0;
    }

    static long gap(Segmentation session) {
        return ((Interval) requireNonNull(((Literal) session.by()).value())).micros();
    }

    @Override
    public boolean takesTiesApart() {
        return true;
    }

    @Override
    public void take(long at, List<List<@Nullable Object>> rows) {
        advance(at, false);
        rows.forEach(this::add);
    }

    private void add(List<@Nullable Object> values) {
        row.load(values);
        long at = time.micros();
        List<@Nullable Object> marker = by.key();
        Partition partition = present();
        if (cut.kind() == Segmentation.Kind.BREAK && !marker.equals(partition.breaksOn)) {
            end(partition, at);
        }
        if (partition.rows.isEmpty()) {
            partition.start = at;
            partition.breaksOn = marker;
            if (gap > 0) {
                sessions.set(at + gap, partition);
            }
        }
        partition.rows.add(values);
        partition.last = at;
        if (cut.kind() == Segmentation.Kind.COUNTED && marker.equals(List.of((long) partition.rows.size()))) {
            end(partition, at);
        }
    }

    private Partition present() {
        return partitions.computeIfAbsent(key.key(), unused -> new Partition(key.read()));
    }

    @Override
    public void advance(long least, boolean flush) {
        long passed = flush ? Long.MAX_VALUE : LongMath.saturatedAdd(least, 1);
        sessions.ring(passed, session -> {
            if (session.last + gap >= passed) {
                sessions.set(session.last + gap, session);
                return;
            }
            end(session, session.last + gap);
            key.load(session.values);
            partitions.remove(key.key());
        });
        if (flush) {
            partitions.values().forEach(partition -> end(partition, silentSince));
        }
    }

    /** A window that is cut short cannot end at its own last event: later operators may have passed that time. */
    @Override
    public void fallSilent(long latest) {
        silentSince = latest;
    }

    private void end(Partition partition, long end) {
        if (partition.rows.isEmpty()) {
            return;
        }
        SqlType moment = cut.added().get(0).type();
        added.load(Arrays.asList(
                Casts.cast(Micros.toTimestamp(partition.start), moment),
                Casts.cast(Micros.toTimestamp(end), moment),
                ++partition.ended));
        for (List<@Nullable Object> values : partition.rows) {
            row.load(values);
            next.run();
        }
        partition.rows.clear();
    }

    @Override
    public void save(Saver saver) {
        for (Partition partition : partitions.values()) {
            key.load(partition.values);
            saver.add(key, COUNT, partition.values, List.of(partition.ended));
            partition.rows.forEach(values -> saver.add(key, ROW, values, List.of()));
        }
    }

    /** Rows that ended no window before end none now. */
    @Override
    public void restore(long kind, List<@Nullable Object> saved) {
        if (kind == ROW) {
            add(saved);
        } else {
            key.load(saved);
            present().ended = (Long) requireNonNull(saved.get(key.size()));
        }
    }
}
