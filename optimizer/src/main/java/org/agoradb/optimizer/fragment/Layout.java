package org.agoradb.optimizer.fragment;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.type.HashRange;
import org.jspecify.annotations.Nullable;

/** Which keys, or hashes of keys, go to which slot. Rows that are divided by equal layouts meet on their keys. */
record Layout(Placement.Scheme scheme, Map<Slot, List<Bounds>> ranges) {
    static final Layout UNKNOWN = new Layout(Placement.Scheme.SINGLE, Map.of());

    record Bounds(@Nullable Object lower, @Nullable Object upper) {}

    static Layout of(Placement placement) {
        Map<Slot, List<Bounds>> ranges = new LinkedHashMap<>();
        for (Fragment fragment : placement.fragments()) {
            Bounds bounds = placement.scheme() == Placement.Scheme.HASH
                    ? new Bounds(
                            fragment.hashRange().from(), fragment.hashRange().to())
                    : new Bounds(fragment.lower(), fragment.upper());
            ranges.computeIfAbsent(Slot.at(fragment.owner()), slot -> new ArrayList<>())
                    .add(bounds);
        }
        return new Layout(placement.scheme(), ranges);
    }

    static Layout free(int slots) {
        Map<Slot, List<Bounds>> ranges = new LinkedHashMap<>();
        HashRange.split(slots)
                .forEach(range -> ranges.put(
                        new Slot(Optional.empty(), ranges.size() + 1), List.of(new Bounds(range.from(), range.to()))));
        return new Layout(Placement.Scheme.HASH, ranges);
    }

    /** Whether an exchange can divide rows this way, which takes one range of hashes for each slot. */
    boolean isRoutable() {
        return scheme == Placement.Scheme.HASH && ranges.values().stream().allMatch(bounds -> bounds.size() == 1);
    }

    HashRange hashes(Slot slot) {
        Bounds bounds = requireNonNull(ranges.get(slot)).get(0);
        return new HashRange((Long) requireNonNull(bounds.lower), (Long) requireNonNull(bounds.upper));
    }
}
