package org.agoradb.streams.flow;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that are kept at a station, found by the values of some expressions over them. */
final class Lookup {
    private final Cells row;
    private final Tuple key;
    private final Map<Object, List<@Nullable Object>> keys = new HashMap<>();
    private final Map<List<@Nullable Object>, Map<Object, List<@Nullable Object>>> byKey = new HashMap<>();
    private long changes;

    Lookup(Cells row, Tuple key) {
        this.row = row;
        this.key = key;
    }

    void put(Object id, List<@Nullable Object> values) {
        row.load(values);
        List<@Nullable Object> found = key.key();
        keys.put(id, found);
        byKey.computeIfAbsent(found, unused -> new LinkedHashMap<>()).put(id, values);
        changes++;
    }

    void remove(Object id) {
        byKey.computeIfPresent(
                keys.remove(id), (same, rows) -> rows.remove(id) != null && rows.isEmpty() ? null : rows);
        changes++;
    }

    void clear() {
        keys.clear();
        byKey.clear();
        changes++;
    }

    int size() {
        return keys.size();
    }

    long changes() {
        return changes;
    }

    void forEach(List<@Nullable Object> wanted, Runnable next) {
        for (List<@Nullable Object> values :
                byKey.getOrDefault(wanted, Map.of()).values()) {
            row.load(values);
            next.run();
        }
    }
}
