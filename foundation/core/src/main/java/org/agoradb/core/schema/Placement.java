package org.agoradb.core.schema;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.type.PartitionHash;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * How a table is cut into fragments, and where they are.
 *
 * @param keyColumn the id of the fragment column; 0 for a table in one piece
 * @param fragments in the order of their ranges, which is not that of their numbers
 * @param permitted the only sites whose storage and tasks its rows may reach; empty if any may
 */
public record Placement(Scheme scheme, int keyColumn, List<Fragment> fragments, Set<SiteId> permitted) {
    private static final Comparator<Fragment> BY_RANGE = (one, other) -> one.lower() == null || other.lower() == null
            ? Boolean.compare(one.lower() != null, other.lower() != null)
            : Values.compare(one.lower(), other.lower());

    /** Two of one epoch overlap only after an operator promoted two copies. Every site then picks the same. */
    private static final Comparator<Fragment> NEWEST_FIRST =
            Comparator.comparingLong(Fragment::epoch).reversed().thenComparing(Fragment::owner);

    public enum Scheme {
        SINGLE,
        HASH,
        RANGE
    }

    public Placement(Scheme scheme, int keyColumn, List<Fragment> fragments) {
        this(scheme, keyColumn, fragments, Set.of());
    }

    public static Placement at(SiteId site) {
        return new Placement(Scheme.SINGLE, 0, List.of(new Fragment(1, null, null, site, 1)));
    }

    /** The fragment in which rows with this key belong. */
    public Fragment fragmentFor(@Nullable Object key) {
        Object point = scheme == Scheme.HASH ? PartitionHash.of(key) : key;
        for (Fragment fragment : fragments) {
            if (fragment.covers(point)) {
                return fragment;
            }
        }
        throw new IllegalStateException("no fragment covers " + key);
    }

    public Optional<Fragment> fragment(int number) {
        return fragments.stream()
                .filter(fragment -> fragment.number() == number)
                .findFirst();
    }

    public boolean permits(SiteId site) {
        return permitted.isEmpty() || permitted.contains(site);
    }

    public Placement restrictedTo(Set<SiteId> sites) {
        return new Placement(scheme, keyColumn, fragments, sites);
    }

    /** With whatever is newer among these fragments in place of what it overlaps. */
    public Placement updated(List<Fragment> heard) {
        if (heard.equals(fragments)) {
            return this;
        }
        NavigableSet<Fragment> kept = new TreeSet<>(BY_RANGE);
        Stream.concat(fragments.stream(), heard.stream()).sorted(NEWEST_FIRST).forEach(fragment -> {
            if (Stream.of(kept.floor(fragment), kept.ceiling(fragment))
                    .noneMatch(neighbour -> neighbour != null && neighbour.overlaps(fragment))) {
                kept.add(fragment);
            }
        });
        List<Fragment> merged = List.copyOf(kept);
        if (!isWhole(merged)) {
            // Histories that a promotion has forked may not fit together, and then the promoted one stands.
            merged = heard.contains(Collections.min(merged, NEWEST_FIRST)) && isWhole(heard) ? heard : fragments;
        }
        return new Placement(scheme, keyColumn, merged, permitted);
    }

    private static boolean isWhole(List<Fragment> ordered) {
        return ordered.get(0).lower() == null
                && ordered.get(ordered.size() - 1).upper() == null
                && IntStream.range(1, ordered.size())
                        .allMatch(i -> ordered.get(i - 1).precedes(ordered.get(i)));
    }
}
