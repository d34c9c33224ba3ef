package org.agoradb.sitemanager.exchange;

import java.util.List;
import org.agoradb.core.error.AgoraException;

/** The consumer's end of a link, as its producer sees it. No method blocks. */
interface Sink {
    /** Whether there is room for a batch. The sink calls {@link Outlet#wake} when there is room again. */
    boolean ready();

    /** False if no wait would make room for the batch, so that the link must be diverted. */
    default boolean hasRoomFor(Batch batch) {
        return true;
    }

    /** Tells the consumer to come for the rows another way, and gives back the batches that have not left. */
    default List<Batch> divert() {
        return List.of();
    }

    /** Compresses the batches from here on, if they are many and leave this site. */
    default void compress() {}

    /** Takes over a batch, and says how many bytes left this site for it. */
    long accept(Batch batch);

    void end(long rows);

    void fail(AgoraException failure);
}
