package org.agoradb.catalog;

import java.util.List;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.PartitionHash;
import org.jspecify.annotations.Nullable;

/** A fragment whose rows a site takes from the change feeds of its {@code sources}, which may be itself. */
public record Arrival(TableDefinition table, Fragment fragment, List<Fragment> sources) {
    /** The sources are whatever holds the fragment's range under the table's present placement. */
    public static Arrival of(TableDefinition table, Fragment fragment) {
        return new Arrival(
                table,
                fragment,
                table.placement().fragments().stream()
                        .filter(fragment::overlaps)
                        .toList());
    }

    public FragmentId id() {
        return new FragmentId(table.id(), fragment.number());
    }

    /** Whether a row of one of the sources belongs in it. */
    public boolean takes(List<@Nullable Object> row) {
        Placement placement = table.placement();
        if (placement.scheme() == Placement.Scheme.SINGLE) {
            return true;
        }
        Object key = row.get(table.position(placement.keyColumn()));
        return fragment.covers(placement.scheme() == Placement.Scheme.HASH ? PartitionHash.of(key) : key);
    }

    boolean hasSameRowsAs(Arrival other) {
        return table.version() == other.table.version()
                && sources.equals(other.sources)
                && fragment.number() == other.fragment.number();
    }
}
