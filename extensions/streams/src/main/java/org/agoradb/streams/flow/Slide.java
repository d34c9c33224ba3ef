package org.agoradb.streams.flow;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The measures of a frame that rows enter at one end and leave at the other, at a constant cost for each row. */
final class Slide {
    /** A row with its place: its number or its time. */
    record Entry(long place, List<@Nullable Object> states) {}

    private final Folds folds;
    private final Deque<Entry> entries = new ArrayDeque<>();

    /** For each of the oldest rows, the states of it and the rest of those together. */
    private final Deque<List<@Nullable Object>> older = new ArrayDeque<>();

    private List<@Nullable Object> newer;

    Slide(Folds folds) {
        this.folds = folds;
        this.newer = folds.start();
    }

    Collection<Entry> entries() {
        return entries;
    }

    /** {@code states} are those of the one row. */
    void push(long place, List<@Nullable Object> states) {
        entries.add(new Entry(place, states));
        newer = folds.merge(newer, states);
    }

    void dropBefore(long place) {
        while (!entries.isEmpty() && entries.getFirst().place < place) {
            if (older.isEmpty()) {
                entries.descendingIterator()
                        .forEachRemaining(entry -> older.push(
                                older.isEmpty() ? entry.states : folds.merge(entry.states, older.getFirst())));
                newer = folds.start();
            }
            older.pop();
            entries.removeFirst();
        }
    }

    List<@Nullable Object> total() {
        return older.isEmpty() ? newer : folds.merge(older.getFirst(), newer);
    }
}
