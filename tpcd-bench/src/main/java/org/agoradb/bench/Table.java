package org.agoradb.bench;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * A benchmark's table, and the SQL that puts it into any engine.
 *
 * @param columns each a name and a type
 * @param placement the clause that only Agora is given
 */
record Table(String name, List<String> columns, List<String> key, String placement, Iterable<List<Object>> rows) {
    private static final int BATCH_ROWS = 10_000;

    /** Creates the table if it is missing, and gives the number of its rows. */
    long create(Connection connection) throws SQLException {
        return create(connection, "");
    }

    long createInAgora(Connection agora) throws SQLException {
        return create(agora, placement);
    }

    /** Inserts the rows, with a commit for each batch. Gives the time that this took, less that of making the rows. */
    Duration fill(Connection connection, LongConsumer progress) throws SQLException {
        String marks = String.join(", ", Collections.nCopies(columns.size(), "?"));
        Stopwatch inserting = Stopwatch.createUnstarted();
        // Under auto-commit, most drivers would commit every row of a batch.
        connection.setAutoCommit(false);
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO %s VALUES (%s)".formatted(name, marks))) {
            for (List<List<Object>> batch : Iterables.partition(rows, BATCH_ROWS)) {
                inserting.start();
                for (List<Object> row : batch) {
                    bind(insert, row);
                    insert.addBatch();
                }
                insert.executeBatch();
                connection.commit();
                inserting.stop();
                progress.accept(batch.size());
            }
        }
        connection.setAutoCommit(true);
        return inserting.elapsed();
    }

    long count(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery("SELECT count(*) FROM " + name)) {
            count.next();
            return count.getLong(1);
        }
    }

    void empty(Connection connection) throws SQLException {
        execute(connection, "DELETE FROM " + name);
    }

    void analyze(Connection connection) throws SQLException {
        execute(connection, "ANALYZE " + name);
    }

    void analyzeIfKnown(Connection peer) {
        try {
            analyze(peer);
        } catch (SQLException unknown) {
            // The statement is not standard, and a peer without it keeps its statistics in its own way.
        }
    }

    private long create(Connection connection, String clause) throws SQLException {
        try {
            return count(connection);
        } catch (SQLException missing) {
            // Engines differ in how they say so. If the trouble is another, creating fails too.
            execute(
                    connection,
                    "CREATE TABLE %s (%s, PRIMARY KEY (%s)) %s"
                            .formatted(name, String.join(", ", columns), String.join(", ", key), clause));
            return 0;
        }
    }

    private static void bind(PreparedStatement insert, List<Object> row) throws SQLException {
        for (int i = 0; i < row.size(); i++) {
            // Not every driver knows java.time.
            insert.setObject(i + 1, row.get(i) instanceof LocalDate date ? Date.valueOf(date) : row.get(i));
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
