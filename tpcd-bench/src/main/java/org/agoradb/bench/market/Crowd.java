package org.agoradb.bench.market;

import com.google.common.util.concurrent.Futures;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.bench.Testbed;

/** Clients that each send a query as soon as their last is answered, taking their connections in turn. */
final class Crowd implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> clients = new ArrayList<>();
    private final AtomicLong answered = new AtomicLong();
    private volatile boolean dismissed;

    /** Every client connects to the first site once with each of the {@code settings}. */
    Crowd(Testbed sites, int size, List<String> settings, String sql) {
        for (int client = 0; client < size; client++) {
            int first = client;
            clients.add(threads.submit(() -> {
                ask(sites, settings, first, sql);
                return null;
            }));
        }
    }

    /** Waits, and gives the queries a second that were answered meanwhile. */
    double rateOver(Duration time) throws InterruptedException {
        long before = answered.get();
        Thread.sleep(time.toMillis());
        return (answered.get() - before) * 1e3 / time.toMillis();
    }

    private void ask(Testbed sites, List<String> settings, int first, String sql) throws SQLException {
        List<Connection> connections = new ArrayList<>();
        try {
            for (String each : settings) {
                connections.add(sites.connect(1, each));
            }
            for (int turn = first; !dismissed; turn++) {
                Sql.drain(connections.get(turn % connections.size()), sql);
                answered.incrementAndGet();
            }
        } finally {
            for (Connection connection : connections) {
                connection.close();
            }
        }
    }

    /** Fails if any client did. */
    @Override
    public void close() throws SQLException {
        dismissed = true;
        threads.shutdown();
        for (Future<?> client : clients) {
            Futures.getChecked(client, SQLException.class);
        }
    }
}
