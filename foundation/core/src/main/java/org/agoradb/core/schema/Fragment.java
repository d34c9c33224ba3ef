package org.agoradb.core.schema;

import org.agoradb.core.id.SiteId;
import org.agoradb.core.type.HashRange;
import org.agoradb.core.type.PartitionHash;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * A range of a table's keys, or of their hashes, and the site that owns it.
 *
 * @param lower the least key or hash in it; null for no bound
 * @param upper the least key or hash beyond it; null for no bound
 */
public record Fragment(
        int number, @Nullable Object lower, @Nullable Object upper, SiteId owner, long epoch) {
    /** Whether a key, or a hash, lies in it. A NULL key belongs to the lowest range. */
    public boolean covers(@Nullable Object point) {
        if (point == null) {
            return lower == null;
        }
        return (lower == null || Values.compare(point, lower) >= 0)
                && (upper == null || Values.compare(point, upper) < 0);
    }

    /** Its bounds, for a fragment of a table placed by hash. */
    public HashRange hashRange() {
        return new HashRange(
                lower instanceof Long from ? from : 0, upper instanceof Long to ? to : PartitionHash.SPACE);
    }
}
