package org.agoradb.sitemanager.exchange;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Predicate;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.jspecify.annotations.Nullable;

/** The producer's end of a link. Either end may come to it first. */
public final class Outlet {
    private final Runnable onClose;
    private @Nullable Sink sink;
    private @Nullable SiteId consumerSite;
    private volatile boolean closed;
    private volatile boolean compressed;
    private long rows;
    private long bytesShipped;
    private long nanosHeldBack;

    Outlet(Runnable onClose) {
        this.onClose = onClose;
    }

    /** Hands a batch over, waiting until the consumer has room. It is dropped if the consumer has gone. */
    public void send(Batch batch) {
        Sink consumer = await(Sink::ready);
        if (consumer == null) {
            batch.close();
        } else if (!consumer.hasRoomFor(batch)) {
            attach(null);
            rows = 0;
            bytesShipped = 0;
            sendAll(consumer.divert(), batch);
        } else {
            if (compressed) {
                consumer.compress();
            }
            rows += batch.rows();
            bytesShipped += consumer.accept(batch);
        }
    }

    private void sendAll(List<Batch> earlier, Batch latest) {
        Queue<Batch> unsent = new ArrayDeque<>(earlier);
        unsent.add(latest);
        try {
            while (!unsent.isEmpty()) {
                send(unsent.remove());
            }
        } finally {
            unsent.forEach(Batch::close);
        }
    }

    public void compress() {
        compressed = true;
    }

    public void end() {
        Sink consumer = await(any -> true);
        if (consumer != null) {
            consumer.end(rows);
            close();
        }
    }

    /** Passes a failure on, if the consumer has come by now; the home site hears of it from the task in any case. */
    public void fail(AgoraException failure) {
        Sink consumer;
        synchronized (this) {
            consumer = closed ? null : sink;
            close();
        }
        if (consumer != null) {
            consumer.fail(failure);
        }
    }

    public boolean isClosed() {
        return closed;
    }

    public long bytesShipped() {
        return bytesShipped;
    }

    public Duration heldBack() {
        return Duration.ofNanos(nanosHeldBack);
    }

    /** Whichever end comes first says where the consumer is. Gives whether this agrees with that. */
    synchronized boolean leadsTo(SiteId site) {
        consumerSite = Objects.requireNonNullElse(consumerSite, site);
        return consumerSite.equals(site);
    }

    synchronized void attach(@Nullable Sink consumer) {
        sink = consumer;
        notifyAll();
    }

    synchronized void wake() {
        notifyAll();
    }

    synchronized void close() {
        closed = true;
        onClose.run();
        notifyAll();
    }

    private synchronized @Nullable Sink await(Predicate<Sink> condition) {
        long start = System.nanoTime();
        try {
            while (!closed && (sink == null || !condition.test(sink))) {
                wait();
            }
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        }
        nanosHeldBack += System.nanoTime() - start;
        return closed ? null : sink;
    }
}
