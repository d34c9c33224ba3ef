package org.agoradb.sitemanager.exchange;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Forwarding;
import org.agoradb.proto.Link;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.Types;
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
    private final Map<Integer, Long> received = new HashMap<>();
    private final Map<Integer, List<Types.MinorType>> layouts = new HashMap<>();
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

    /** Hands on the rows that are wanted as they arrive, from whichever producers are first. */
    public void forward(Forwarding plan, Consumer<Batch> consumer) {
        for (long taken = 0; taken < plan.wanted(); ) {
            Optional<Arrival> next = take();
            if (next.isEmpty()) {
                return;
            }
            Batch batch = next.get().batch();
            long from = Math.max(0, plan.skipped() - taken);
            long to = Math.min(batch.rows(), plan.wanted() - taken);
            taken += batch.rows();
            if (from < to) {
                consumer.accept(batch.slice((int) from, (int) to, memory));
            } else {
                batch.close();
            }
        }
    }

    private void awaitArrivalOrEnd() {
        try {
            while (failure == null && arrivals.isEmpty() && unfinished > 0) {
                wait();
            }
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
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

    /** The rows that have arrived, by the number of the task that sent them. */
    public synchronized Map<Integer, Long> received() {
        return Map.copyOf(received);
    }

    /** Opens the consumer's end of one link. */
    Sink sink(Link link, Producer producer) {
        producers.add(producer);
        return new Sink() {
            @Override
            public boolean ready() {
                return hasRoom();
            }

            @Override
            public long accept(Batch batch) {
                offer(link, batch);
                return 0;
            }

            @Override
            public void end(long rows) {
                long arrived = receivedOver(link);
                if (rows == arrived) {
                    finishOne();
                } else {
                    fail(Problem.MALFORMED_MESSAGE.with(
                            "an exchange sent " + rows + " rows, but " + arrived + " arrived"));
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

    private synchronized long receivedOver(Link link) {
        return received.getOrDefault(link.getProducer(), 0L);
    }

    private synchronized void offer(Link link, Batch batch) {
        received.merge(link.getProducer(), (long) batch.rows(), Long::sum);

        // An exchange's batches are all read by the schema of the first.
        List<Types.MinorType> layout = batch.layout();
        if (failure == null
                && !layouts.computeIfAbsent(link.getExchange(), first -> layout).equals(layout)) {
            failure = Problem.MALFORMED_MESSAGE.with("an exchange's batches differ in their columns");
            notifyAll();
        }
        if (failure != null) {
            batch.close();
            return;
        }
        arrivals.add(new Arrival(link.getExchange(), batch));
        waitingBytes = waitingBytes + batch.bytes();
        notifyAll();
    }

    private synchronized void finishOne() {
        unfinished--;
        notifyAll();
    }
}
