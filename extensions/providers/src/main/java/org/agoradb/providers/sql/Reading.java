package org.agoradb.providers.sql;

import com.google.common.base.Stopwatch;
import com.google.protobuf.ByteString;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Durations;
import org.agoradb.core.plan.Column;
import org.agoradb.core.type.SqlType;
import org.agoradb.providers.SourceValues;
import org.jspecify.annotations.Nullable;

/**
 * Some queries that run side by side at a source, each on a thread and a connection of its own. The task's thread only
 * takes their rows, and so is free to notice that it has been stopped or that the source is silent.
 */
final class Reading implements AutoCloseable {
    private static final int BATCH_ROWS = 1000;
    private static final int BATCH_CHARACTERS = 1 << 20;
    private static final Duration LOOK = Duration.ofMillis(50);

    /** Some rows, or else the end of one query, perhaps with a failure. */
    private record Delivery(
            List<List<@Nullable Object>> rows,
            boolean last,
            @Nullable AgoraException failure) {}

    private final String name;
    private final Connections connections;
    private final Executor threads;
    private final List<Column> columns;
    private final BlockingQueue<Delivery> deliveries = new ArrayBlockingQueue<>(2);
    private final Map<Connections.Lease, Statement> running = new ConcurrentHashMap<>();
    private volatile boolean closed;
    private int unfinished;

    Reading(String name, Connections connections, Executor threads, List<Column> columns) {
        this.name = name;
        this.connections = connections;
        this.threads = threads;
        this.columns = columns;
    }

    /** Takes the lease over. Unless {@code streamed}, the driver holds all the rows at once. */
    void start(Connections.Lease lease, Question question, boolean streamed) {
        unfinished++;
        threads.execute(() -> {
            AgoraException failure = null;
            try {
                fetch(lease, question, streamed);
            } catch (SQLException e) {
                failure = connections.translate(e);
            } catch (RuntimeException | Error e) {
                failure = AgoraException.of(e);
            }
            if (running.remove(lease) == null || failure == null) {
                lease.close();
            } else {
                lease.discard();
            }
            deliver(new Delivery(List.of(), true, failure));
        });
    }

    void drain(Runnable check, Consumer<List<@Nullable Object>> rows) {
        Stopwatch silence = Stopwatch.createStarted();
        while (unfinished > 0) {
            check.run();
            Delivery delivery = next();
            if (delivery == null && silence.elapsed().compareTo(connections.timeout()) > 0) {
                throw Problem.SOURCE_FAILED
                        .with(name, "it gave no row for " + Durations.format(connections.timeout()))
                        .hint("Its owner can raise its 'timeout' in site.toml.");
            } else if (delivery != null) {
                if (delivery.failure != null) {
                    throw delivery.failure;
                }
                delivery.rows.forEach(rows);
                unfinished -= delivery.last ? 1 : 0;
                silence.reset().start();
            }
        }
    }

    /** Stops at the source whatever still runs. That takes a call of its own, which may hang. */
    @Override
    public void close() {
        closed = true;
        running.keySet().forEach(lease -> threads.execute(() -> cancel(lease)));
    }

    private void cancel(Connections.Lease lease) {
        Statement statement = running.get(lease);
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException unheard) {
            // Hanging up is all that is left.
        }
    }

    private void fetch(Connections.Lease lease, Question question, boolean streamed) throws SQLException {
        // A statement that is left in mid-result is not closed, as some drivers would read on to its end.
        PreparedStatement statement = question.prepare(lease.connection);
        running.put(lease, statement);
        requireOpen();
        statement.setFetchSize(streamed ? BATCH_ROWS : 0);
        ResultSet result = statement.executeQuery();
        List<List<@Nullable Object>> batch = new ArrayList<>();
        long characters = 0;
        while (result.next()) {
            List<@Nullable Object> row = new ArrayList<>(columns.size());
            for (Column column : columns) {
                Object value = value(result, row.size() + 1, column);
                characters += value instanceof String text
                        ? text.length()
                        : value instanceof ByteString bytes ? bytes.size() : 0;
                row.add(value);
            }
            batch.add(row);
            if (batch.size() == BATCH_ROWS || characters > BATCH_CHARACTERS) {
                deliver(new Delivery(batch, false, null));
                batch = new ArrayList<>();
                characters = 0;
                requireOpen();
            }
        }
        deliver(new Delivery(batch, false, null));
        requireOpen();
        statement.close();
    }

    /** Through its text, so that no driver's calendar or time zone comes into it. */
    private @Nullable Object value(ResultSet result, int position, Column column) throws SQLException {
        SqlType type = column.type();
        if (type.is(SqlType.Kind.BYTEA)) {
            return Optional.ofNullable(result.getBytes(position))
                    .map(ByteString::copyFrom)
                    .orElse(null);
        }
        String text = result.getString(position);
        return text == null ? null : SourceValues.read(name, column.name(), text, type);
    }

    private void requireOpen() {
        if (closed) {
            throw Problem.CANCELLED.with("the end of its task");
        }
    }

    private void deliver(Delivery delivery) {
        try {
            while (!closed && !deliveries.offer(delivery, LOOK.toMillis(), TimeUnit.MILLISECONDS)) {
                // The task is landing earlier rows.
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Delivery next() {
        try {
            return deliveries.poll(LOOK.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        }
    }
}
