package org.agoradb.bench;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Connections to one engine that all work at once, each on a thread of its own. */
final class Clients implements AutoCloseable {
    interface Work {
        /** Gives the number of statements that it ran. */
        long on(Connection connection) throws SQLException;
    }

    private final List<Connection> connections = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setNameFormat("client-%d").build());

    private Clients() {}

    /** Statements a second, from when all have connected until the last has finished. */
    static double throughput(Engine engine, int count, Work work) throws SQLException, InterruptedException {
        try (Clients clients = new Clients()) {
            while (clients.connections.size() < count) {
                clients.connections.add(engine.connect());
            }
            long start = System.nanoTime();
            return clients.run(work) * 1e9 / (System.nanoTime() - start);
        }
    }

    private long run(Work work) throws SQLException, InterruptedException {
        List<Callable<Long>> calls = connections.stream()
                .<Callable<Long>>map(connection -> () -> work.on(connection))
                .toList();
        long statements = 0;
        for (Future<Long> client : threads.invokeAll(calls)) {
            try {
                statements += client.get();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
            }
        }
        return statements;
    }

    @Override
    public void close() throws SQLException {
        threads.shutdownNow();
        for (Connection connection : connections) {
            connection.close();
        }
    }
}
