package org.agoradb.sitemanager.exchange;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Where all of one consumer's links arrive, in any order. Because it takes from every producer at once, tasks that feed
 * each other's consumers cannot deadlock.
 */
public final class Inlet implements AutoCloseable {
    /** Producers pause while this much is waiting, or anything at all if the site is short of room. */
    private static final long CAPACITY_BYTES = 8 << 20;

    /** A batch, and the exchange to which it belongs. */
    public record Arrival(int exchange, Batch batch) {}

    /** How a producer is told to go on, or to stop. */
    interface Producer {
        void resume();

        void release();
    }

    private final List<Producer> producers = new CopyOnWriteArrayList<>();
    private final Queue<Arrival> arrivals = new ArrayDeque<>();
    private final BufferAllocator memory;
    private volatile long waitingBytes;
    private int unfinished;
    private @Nullable AgoraException failure;

    Inlet(int links, BufferAllocator memory) {
        this.memory = memory;
        this.unfinished = links;
    }

    /** The next batch, or nothing once every link has ended with all its rows. */
    public Optional<Arrival> take() {
        Arrival arrival;
        synchronized (this) {
            awaitArrivalOrEnd();
            arrival = arrivals.poll();
            if (arrival == null) {
                return Optional.empty();
            }
            waitingBytes = waitingBytes - arrival.batch().bytes();
        }
        producers.forEach(Producer::resume);
        return Optional.of(arrival);
    }

    private void awaitArrivalOrEnd() {
        try {
            while (failure == null && arrivals.isEmpty() && unfinished > 0) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.CANCELLED.with("an interrupt");
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Frees what is waiting, releases the producers, and makes {@link #take} throw. The first failure counts. */
    public void fail(AgoraException cause) {
        synchronized (this) {
            if (failure == null) {
                failure = cause;
            }
            arrivals.forEach(arrival -> arrival.batch().close());
            arrivals.clear();
            notifyAll();
        }
        producers.forEach(Producer::release);
    }

    @Override
    public void close() {
        fail(Problem.CANCELLED.with("the end of its task"));
    }

    /** Opens the consumer's end of one link. */
    Sink sink(int exchange, Producer producer) {
        producers.add(producer);
        return new Sink() {
            private long received;

            @Override
            public boolean ready() {
                return hasRoom();
            }

            @Override
            public long accept(Batch batch) {
                received += batch.rows();
                offer(new Arrival(exchange, batch));
                return 0;
            }

            @Override
            public void end(long rows) {
                if (rows == received) {
                    finishOne();
                } else {
                    fail(Problem.INTERNAL.with("an exchange sent " + rows + " rows, but " + received + " arrived"));
                }
            }

            @Override
            public void fail(AgoraException cause) {
                Inlet.this.fail(cause);
            }
        };
    }

    private boolean hasRoom() {
        return waitingBytes == 0 || (waitingBytes < CAPACITY_BYTES && !Batch.areCrowded(memory));
    }

    private synchronized void offer(Arrival arrival) {
        if (failure != null) {
            arrival.batch().close();
            return;
        }
        arrivals.add(arrival);
        waitingBytes = waitingBytes + arrival.batch().bytes();
        notifyAll();
    }

    private synchronized void finishOne() {
        unfinished--;
        notifyAll();
    }
}
