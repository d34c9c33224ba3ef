package org.agoradb.sitemanager;

import java.time.Duration;
import org.agoradb.core.error.AgoraException;
import org.agoradb.sitemanager.exchange.Batch;

/** Where a task's batches go. */
interface Output {
    /** Takes over a batch, waiting until there is room for it. */
    void send(Batch batch);

    /** Compresses what leaves the site from here on. Any thread may ask. */
    void compress();

    void end();

    void fail(AgoraException failure);

    long bytesShipped();

    Duration heldBack();
}
