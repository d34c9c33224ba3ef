package org.agoradb.sitemanager.exchange;

import org.agoradb.core.error.AgoraException;

/** The consumer's end of a link, as its producer sees it. No method blocks. */
interface Sink {
    /** Whether there is room for a batch. The sink calls {@link Outlet#wake} when there is room again. */
    boolean ready();

    /** Takes over a batch, and says how many bytes left this site for it. */
    long accept(Batch batch);

    void end(long rows);

    void fail(AgoraException failure);
}
