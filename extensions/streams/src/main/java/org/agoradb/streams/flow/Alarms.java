package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Things that wait for event time to pass some point. */
final class Alarms<T> {
    private final NavigableMap<Long, Set<T>> waiting = new TreeMap<>();

    void set(long time, T thing) {
        waiting.computeIfAbsent(time, unused -> new LinkedHashSet<>()).add(thing);
    }

    void cancel(long time, T thing) {
        waiting.computeIfPresent(time, (same, things) -> things.remove(thing) && things.isEmpty() ? null : things);
    }

    /** Takes out those that are set for before a time, in order. */
    void ring(long before, Consumer<T> due) {
        while (!waiting.isEmpty() && waiting.firstKey() < before) {
            requireNonNull(waiting.pollFirstEntry()).getValue().forEach(due);
        }
    }
}
