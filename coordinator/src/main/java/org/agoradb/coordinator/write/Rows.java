package org.agoradb.coordinator.write;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows to be read once, and closed. */
public interface Rows extends AutoCloseable {
    /** The next row, or null after the last. */
    @Nullable
    List<@Nullable Object> next();

    @Override
    void close();

    static Rows of(List<List<@Nullable Object>> rows) {
        Iterator<List<@Nullable Object>> rest = rows.iterator();
        return new Rows() {
            @Override
            public @Nullable List<@Nullable Object> next() {
                return rest.hasNext() ? rest.next() : null;
            }

            @Override
            public void close() {}
        };
    }
}
