package org.agoradb.core.schema;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.type.PartitionHash;
import org.jspecify.annotations.Nullable;

/**
 * How a table is cut into fragments, and where they are.
 *
 * @param keyColumn the id of the fragment column; 0 for a table in one piece
 */
public record Placement(Scheme scheme, int keyColumn, List<Fragment> fragments) {
    public enum Scheme {
        SINGLE,
        HASH,
        RANGE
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
}
