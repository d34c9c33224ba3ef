package org.agoradb.core.plan;

import java.util.List;

/** One column of an ordering. */
public record SortKey(Column column, boolean descending, boolean nullsFirst) {
    static List<SortKey> map(List<SortKey> keys, Mapping mapping) {
        return keys.stream()
                .map(key -> new SortKey(mapping.column(key.column), key.descending, key.nullsFirst))
                .toList();
    }
}
