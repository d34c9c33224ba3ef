package org.agoradb.optimizer.fragment;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.type.Bounds;
import org.agoradb.core.type.HashRange;

/** Which keys, or hashes of keys, go to which slot. Rows that are divided by equal layouts meet on their keys. */
record Layout(Placement.Scheme scheme, Map<Slot, List<Bounds>> ranges) {
    static final Layout UNKNOWN = new Layout(Placement.Scheme.SINGLE, Map.of());

    /** Neighbours in one slot count as one range, so that splitting a fragment where it lies changes no layout. */
    static Layout of(Placement placement, Function<Fragment, Slot> slots) {
        Map<Slot, List<Bounds>> ranges = new LinkedHashMap<>();
        Slot previous = Slot.ANYWHERE;
        for (Fragment fragment : placement.fragments()) {
            Slot slot = slots.apply(fragment);
            List<Bounds> own = ranges.computeIfAbsent(slot, unused -> new ArrayList<>());
            Object lower = slot.equals(previous) ? own.remove(own.size() - 1).lower() : fragment.lower();
            own.add(new Bounds(lower, fragment.upper()));
            previous = slot;
        }
        return new Layout(placement.scheme(), ranges);
    }

    static Layout free(int slots) {
        Map<Slot, List<Bounds>> ranges = new LinkedHashMap<>();
        HashRange.split(slots)
                .forEach(range -> ranges.put(
                        new Slot(List.of(), ranges.size() + 1), List.of(new Bounds(range.from(), range.to()))));
        return new Layout(Placement.Scheme.HASH, ranges);
    }

    /** Whether an exchange can divide rows this way. Those that are in their slot's site already do not leave it. */
    boolean isRoutable() {
        return scheme != Placement.Scheme.SINGLE;
    }

    Task.Route route(Slot slot, TaskId consumer) {
        return new Task.Route(consumer, scheme == Placement.Scheme.HASH, requireNonNull(ranges.get(slot)));
    }
}
