package org.agoradb.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.agoradb.bench.LookupBenchmark.Operation;

/** One engine's table for the lookup benchmark, with what it ought to hold after the writes so far. */
final class Items {
    private final Engine engine;
    private final int loaded;
    private final Random keys = new Random(1);
    private final AtomicBoolean right = new AtomicBoolean(true);
    private long rows;
    private long updates;

    Items(Engine engine, int loaded) {
        this.engine = engine;
        this.loaded = loaded;
        this.rows = loaded;
    }

    /** In Agora the client's site, the first, holds none of it. */
    static Table table(int rows) {
        return new Table(
                "bench_item",
                List.of("id BIGINT", "hits INTEGER", "note VARCHAR(100)"),
                List.of("id"),
                "FRAGMENT BY HASH (id) INTO 2 AT (site2, site3)",
                () -> LongStream.rangeClosed(1, rows)
                        .mapToObj(id -> List.<Object>of(id, 0, note(id)))
                        .iterator());
    }

    Engine engine() {
        return engine;
    }

    PreparedStatement prepare(Connection connection, Operation operation) throws SQLException {
        return connection.prepareStatement(
                switch (operation) {
                    case SELECT -> "SELECT hits, note FROM bench_item WHERE id = ?";
                    case INSERT -> "INSERT INTO bench_item VALUES (?, ?, ?)";
                    case UPDATE -> "UPDATE bench_item SET hits = hits + 1 WHERE id = ?";
                });
    }

    /** Runs the statement once, with the next key. Only selects may run on several threads. */
    void run(PreparedStatement statement, Operation operation) throws SQLException {
        long id = operation == Operation.INSERT ? ++rows : 1 + keys.nextInt(loaded);
        statement.setLong(1, id);
        boolean asExpected = switch (operation) {
            case SELECT -> finds(statement, id);
            case INSERT -> {
                statement.setInt(2, 0);
                statement.setString(3, note(id));
                yield statement.executeUpdate() == 1;
            }
            case UPDATE -> {
                updates++;
                yield statement.executeUpdate() == 1;
            }
        };
        if (!asExpected) {
            right.set(false);
        }
    }

    /** Whether every answer so far was right, and every write is there. */
    boolean areRight() throws SQLException {
        try (Connection connection = engine.connect();
                Statement statement = connection.createStatement();
                ResultSet totals = statement.executeQuery("SELECT count(*), sum(hits) FROM bench_item")) {
            return right.get() && totals.next() && totals.getLong(1) == rows && totals.getLong(2) == updates;
        }
    }

    private static boolean finds(PreparedStatement select, long id) throws SQLException {
        try (ResultSet row = select.executeQuery()) {
            return row.next() && note(id).equals(row.getString(2)) && !row.next();
        }
    }

    private static String note(long id) {
        return "the note of row " + id;
    }
}
