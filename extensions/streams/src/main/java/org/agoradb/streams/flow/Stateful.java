package org.agoradb.streams.flow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator that holds rows back, or remembers something of them. */
interface Stateful {
    /** Takes the state as rows. Checkpoints hold them, so the layout of a kind of row must never change. */
    interface Saver {
        /** The row belongs with the task that has the present values of {@code route}. */
        void add(Tuple route, long kind, List<? extends @Nullable Object> first, List<? extends @Nullable Object> rest);
    }

    /** Gives what no event from the watermark on could change or, if every stream has timed out, all that waits. */
    void advance(long watermark, boolean flush);

    /** Comes before each flush, with the time of the latest event. */
    default void fallSilent(long latest) {}

    void save(Saver saver);

    /** The rows of one route come back in the order in which they were saved. */
    void restore(long kind, List<@Nullable Object> row);
}
