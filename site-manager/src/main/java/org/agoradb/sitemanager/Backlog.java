package org.agoradb.sitemanager;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.sitemanager.exchange.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The output of a task that holds much memory. DuckDB cannot spill a join that is giving rows, so a consumer that stopped
 * reading would keep that memory from every other query. Here the task runs on into a file instead, and a courier thread
 * does the waiting.
 */
final class Backlog implements Output {
    /** Less than it takes for {@link Admission} to count the task as stalled, and to promise its memory to another. */
    private static final Duration PATIENCE = Duration.ofMillis(50);

    private final Output consumer;
    private final Executor threads;
    private final Supplier<BatchFile> files;
    private @Nullable BatchFile file;
    private boolean carrying;
    private @Nullable AgoraException failure;
    private long nanosHeldBack;

    Backlog(Output consumer, Executor threads, Supplier<BatchFile> files) {
        this.consumer = consumer;
        this.threads = threads;
        this.files = files;
    }

    @Override
    public synchronized void send(Batch batch) {
        boolean handedOver = false;
        try {
            if (file == null) {
                awaitCourier(PATIENCE.toNanos());
            } else if (file.isFull()) {
                awaitCourier(Long.MAX_VALUE);
            }
            if (carrying) {
                file = file == null ? files.get() : file;
                file.add(batch);
            } else {
                threads.execute(() -> carry(batch));
                carrying = true;
                handedOver = true;
            }
        } finally {
            if (!handedOver) {
                batch.close();
            }
        }
    }

    private void carry(Batch first) {
        try {
            for (Batch batch = first; batch != null; batch = next()) {
                consumer.send(batch);
            }
        } catch (RuntimeException | Error e) {
            stop(Batch.explain(e));
        }
    }

    private synchronized @Nullable Batch next() {
        if (file != null && !file.isEmpty()) {
            return file.remove();
        }
        rest();
        return null;
    }

    private synchronized void stop(AgoraException cause) {
        failure = failure == null ? cause : failure;
        rest();
    }

    private void rest() {
        carrying = false;
        notifyAll();
        BatchFile done = file;
        file = null;
        if (done != null) {
            done.close();
        }
    }

    private synchronized void awaitCourier(long nanos) {
        long start = System.nanoTime();
        try {
            for (long left = nanos; carrying && left > 0; left = nanos - (System.nanoTime() - start)) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        }
        nanosHeldBack += System.nanoTime() - start;
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void compress() {
        consumer.compress();
    }

    @Override
    public void end() {
        awaitCourier(Long.MAX_VALUE);
        consumer.end();
    }

    @Override
    public void fail(AgoraException cause) {
        consumer.fail(cause);
        stop(cause);
    }

    @Override
    public long bytesShipped() {
        return consumer.bytesShipped();
    }

    @Override
    public synchronized Duration heldBack() {
        return Duration.ofNanos(nanosHeldBack);
    }
}
