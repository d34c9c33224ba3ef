package org.agoradb.core.schema;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a fragment's owner last measured.
 *
 * @param columns by column id; a column that was not measured is absent
 */
public record FragmentStatistics(long rows, long bytes, Map<Integer, ColumnStatistics> columns) {
    public static final FragmentStatistics EMPTY = new FragmentStatistics(0, 0, Map.of());

    /**
     * The least and greatest values are null when they were not measured or there are none.
     *
     * @param commonest about how many rows have the commonest value other than NULL; 0 if none stands out
     */
    public record ColumnStatistics(
            long distinct,
            long nulls,
            long commonest,
            @Nullable Object min,
            @Nullable Object max) {}
}
