package org.agoradb.catalog;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Fragments;

/**
 * The fragments that a site stores without holding them: those on their way here, and those that have just left. A
 * table is <em>pledged</em> from the time that a relocation of it is staged until that is settled, and nothing of it
 * may be given up meanwhile.
 */
public final class Arrivals {
    /** An arrival that nobody has asked after for this long is given up. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private record Expected(Arrival arrival, long askedAt) {}

    private final Fragments fragments;
    private final Copies copies;
    private final Measurements measurements;
    private final Predicate<FragmentId> held;
    private final Map<FragmentId, Expected> expected = new ConcurrentHashMap<>();
    private final Set<FragmentId> departed = new HashSet<>();
    private final Set<TableId> pledged = ConcurrentHashMap.newKeySet();

    Arrivals(Fragments fragments, Copies copies, Measurements measurements, Predicate<FragmentId> held) {
        this.measurements = measurements;
        this.fragments = fragments;
        this.copies = copies;
        this.held = held;
    }

    /** Makes room for a fragment, or keeps what has come of it so far. A lagging copy of it here is used as it is. */
    public synchronized void expect(Arrival arrival) {
        FragmentId id = arrival.id();
        if (held.test(id)) {
            return;
        }
        if (!isExpected(arrival)) {
            requireUnpledged(id.table());
            discard(id);
            fragments.provide(id, arrival.table(), Map.of());
        }
        expected.put(id, new Expected(arrival, System.nanoTime()));
    }

    /** Puts off the time at which an arrival is given up. */
    public void keep(Arrival arrival) {
        expected.computeIfPresent(arrival.id(), (id, before) -> new Expected(before.arrival(), System.nanoTime()));
    }

    public boolean isExpected(Arrival arrival) {
        Expected known = expected.get(arrival.id());
        return known != null && known.arrival().hasSameRowsAs(arrival);
    }

    public List<Arrival> all() {
        return expected.values().stream().map(Expected::arrival).toList();
    }

    /** Empties an arrival or a lagging copy whose source no longer has the changes that it lacks, unless {@code check} refuses. */
    public synchronized void startOver(Arrival arrival, Runnable check) {
        requireUnpledged(arrival.id().table());
        check.run();
        copies.forget(arrival.id());
        fragments.drop(arrival.id());
        fragments.provide(arrival.id(), arrival.table(), Map.of());
    }

    public synchronized void giveUp(Arrival arrival) {
        if (isExpected(arrival) && !pledged.contains(arrival.id().table())) {
            discard(arrival.id());
        }
    }

    /** Frees the space of what has left, and of what is no longer coming. */
    public synchronized void sweep() {
        Set<FragmentId> unwanted = new HashSet<>(departed);
        unwanted.addAll(Maps.filterValues(expected, known -> System.nanoTime() - known.askedAt() > PATIENCE.toNanos())
                .keySet());
        unwanted.stream().filter(id -> !pledged.contains(id.table())).forEach(this::discard);
    }

    synchronized void pledge(TableId table) {
        pledged.add(table);
    }

    boolean isPledged(TableId table) {
        return pledged.contains(table);
    }

    void requireUnpledged(TableId table) {
        if (isPledged(table)) {
            throw Problem.WRITE_CONFLICT.with("a fragment of the table is changing hands");
        }
    }

    /** Refuses an arrival that lacks a commit up to the fence. */
    void requireComplete(Arrival arrival, Timestamp fence) {
        if (!(held.test(arrival.id()) || isExpected(arrival)) || fence.isAfter(copies.completeTo(arrival.id()))) {
            throw Problem.STALE.with(arrival.table().name());
        }
    }

    /** Ends a table's pledge. What has left is dropped later, so that its writers need not wait for that. */
    synchronized void settled(TableId table) {
        for (FragmentId id : fragments.all()) {
            if (id.table().equals(table) && held.test(id)) {
                expected.remove(id);
            } else if (id.table().equals(table) && !expected.containsKey(id)) {
                departed.add(id);
            }
        }
        pledged.remove(table);
    }

    /** Drops a fragment that the site does not hold. */
    synchronized void discard(FragmentId id) {
        expected.remove(id);
        departed.remove(id);
        measurements.remove(id);
        fragments.drop(id);
        copies.forget(id);
    }
}
