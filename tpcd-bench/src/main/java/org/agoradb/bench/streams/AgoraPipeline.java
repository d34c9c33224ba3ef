package org.agoradb.bench.streams;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;

/** Through JDBC and a stream's log. The window's results are stored by a continuous query, and the filter's pushed by {@code SELECT STREAM}. */
final class AgoraPipeline implements Pipeline {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int PATIENCE_SECONDS = 120;

    private final Connection producer;
    private final Connection consumer;
    private final PreparedStatement insert;
    private final Optional<ResultSet> pushed;
    private Result stored = new Result(0, 0);

    AgoraPipeline(String url, Job job) throws SQLException {
        producer = DriverManager.getConnection(url);
        consumer = DriverManager.getConnection(url);
        Statement statement = consumer.createStatement();
        statement.execute("CREATE STREAM ticks (ts TIMESTAMP, symbol VARCHAR, price BIGINT, n BIGINT) ORDERED BY ts");
        insert = producer.prepareStatement("INSERT INTO ticks VALUES (?, ?, ?, ?)");
        if (job == Job.WINDOW) {
            statement.execute("""
          CREATE CONTINUOUS QUERY per_second INTO totals AS
          SELECT window_start, symbol, count(*) AS trades, sum(price) AS total
          FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '1' SECOND))
          GROUP BY window_start, window_end, symbol""");
            pushed = Optional.empty();
        } else {
            pushed = Optional.of(
                    statement.executeQuery("SELECT STREAM n, price FROM ticks WHERE price > " + Ticks.THRESHOLD));
        }
    }

    @Override
    public void send(long from, long to) throws SQLException {
        for (long tick = from; tick < to; tick++) {
            insert.setObject(1, LocalDateTime.ofInstant(Instant.ofEpochMilli(Ticks.millis(tick)), ZoneOffset.UTC));
            insert.setString(2, Ticks.symbol(tick));
            insert.setLong(3, Ticks.price(tick));
            insert.setLong(4, tick);
            insert.addBatch();
        }
        insert.executeBatch();
    }

    @Override
    public Result receive() throws SQLException {
        return pushed.isPresent() ? next(pushed.get()) : newlyStored();
    }

    private Result newlyStored() throws SQLException {
        Result before = stored;
        for (Stopwatch waited = Stopwatch.createStarted();
                waited.elapsed().toSeconds() < PATIENCE_SECONDS;
                Uninterruptibles.sleepUninterruptibly(POLL)) {
            try (Statement statement = consumer.createStatement()) {
                stored = next(statement.executeQuery("SELECT sum(trades), sum(total) FROM totals"));
            }
            if (!stored.equals(before)) {
                return new Result(stored.number() - before.number(), stored.price() - before.price());
            }
        }
        throw new SQLException("the continuous query has stopped giving results");
    }

    private static Result next(ResultSet rows) throws SQLException {
        if (!rows.next()) {
            throw new SQLException("the results have ended");
        }
        return new Result(rows.getLong(1), rows.getLong(2));
    }

    @Override
    public void close() throws SQLException {
        try (producer;
                Statement statement = producer.createStatement()) {
            consumer.close();
            statement.execute("DROP STREAM ticks CASCADE");
        }
    }
}
