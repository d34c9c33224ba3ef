package org.agoradb.coordinator.market;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.agoradb.core.error.AgoraException;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/** An attempt's rows, as they reach the home site. The network's threads add to it, and one thread takes from it. */
final class Inbox {
    /** How long the first rows are kept back for what follows them, so that a short result fails unseen or not at all. */
    static final Duration LINGER = Duration.ofMillis(10);

    /** A batch of rows, and the way to ask for another. Without that it only wakes the reader. */
    private record Arrival(List<Row> rows, @Nullable Runnable more) {}

    private static final Arrival END = new Arrival(List.of(), null);

    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private @Nullable Arrival peeked;
    private long received;

    void add(List<Row> rows, Runnable more) {
        arrivals.add(new Arrival(rows, more));
    }

    /** No more will come, whether or not that was all. */
    void end() {
        arrivals.add(END);
    }

    boolean isEmpty() {
        return peeked == null && arrivals.isEmpty();
    }

    /** The rows that have been taken. */
    long received() {
        return received;
    }

    /** The next batch, or nothing at the end. {@code checkWhole} throws unless the end is a proper one. */
    Optional<List<Row>> take(Looks looks, Runnable checkWhole) {
        Arrival arrival = peeked;
        peeked = null;
        while (arrival == null) {
            looks.takeIfDue();
            arrival = poll(looks.untilNext());
        }
        if (arrival.more() == null) {
            checkWhole.run();
            return Optional.empty();
        }
        arrival.more().run();
        boolean first = received == 0;
        received += arrival.rows().size();
        if (first && received > 0) {
            peeked = poll(LINGER);
            if (peeked != null && peeked.more() == null) {
                checkWhole.run();
            }
        }
        return Optional.of(arrival.rows());
    }

    private @Nullable Arrival poll(Duration patience) {
        try {
            return arrivals.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        }
    }
}
