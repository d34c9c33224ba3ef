package org.agoradb.core.type;

import org.jspecify.annotations.Nullable;

/** The keys, or hashes, from {@code lower} up to but not including {@code upper}. Null is no bound. */
public record Bounds(@Nullable Object lower, @Nullable Object upper) {

    /** A NULL key belongs to the lowest range. */
    public boolean covers(@Nullable Object point) {
        if (point == null) {
            return lower == null;
        }
        return (lower == null || Values.compare(point, lower) >= 0)
                && (upper == null || Values.compare(point, upper) < 0);
    }

    /** For bounds that are hashes. */
    public HashRange hashes() {
        return new HashRange(
                lower instanceof Long from ? from : 0, upper instanceof Long to ? to : PartitionHash.SPACE);
    }
}
