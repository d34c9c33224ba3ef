package org.agoradb.coordinator.write;

import java.util.Iterator;
import java.util.List;
import org.agoradb.core.error.AgoraException;
import org.jspecify.annotations.Nullable;

/** Rows to be read once, and closed. */
public interface Rows extends AutoCloseable {
    /** The next row, or null after the last. */
    @Nullable
    List<@Nullable Object> next();

    @Override
    void close();

    /** Whether the next row may be long in coming, so that those before it should be sent on. */
    default boolean mayPause() {
        return false;
    }

    /** Whether they never end by themselves. */
    default boolean isEndless() {
        return false;
    }

    /** What has been left out since this was last asked. */
    default List<AgoraException> takeWarnings() {
        return List.of();
    }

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
