package org.agoradb.cli.backup;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** A DuckDB in this process, which writes and reads Parquet. It holds one part at a time, so memory is bounded. */
final class Parquet implements AutoCloseable {
    private static final long PART_BYTES = 128 << 20;
    private static final long BATCH_BYTES = 8 << 20;

    private final DuckDBConnection duck;

    Parquet() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("jdbc_stream_results", "true");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("temp_directory", "");
        duck = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    /** Writes the next rows, as many as make a part, and counts them. */
    long writeSome(ResultSet rows, Path file) throws SQLException {
        List<Carrier> columns = Carrier.of(rows.getMetaData());
        run("CREATE OR REPLACE TABLE part (" + each(columns, (name, column) -> name + " " + column.type()) + ")");
        long count = 0;
        try (DuckDBAppender appender = duck.createAppender("part")) {
            for (long bytes = 0; bytes < PART_BYTES && rows.next(); count++) {
                appender.beginRow();
                for (int i = 0; i < columns.size(); i++) {
                    bytes += columns.get(i).append(rows, i + 1, appender);
                }
                appender.endRow();
            }
            // Closing alone would swallow a failure.
            appender.flush();
        }
        String named =
                each(columns, (name, column) -> name + " AS \"" + column.name().replace("\"", "\"\"") + '"');
        try {
            run("COPY (SELECT " + named + " FROM part) TO "
                    + quoted(file.toAbsolutePath().toString()) + " (FORMAT parquet, COMPRESSION zstd)");
        } catch (SQLException e) {
            throw Problem.CANNOT_BACK_UP.with(e.getMessage());
        }
        return count;
    }

    /** Runs an insert for each row of a file. Columns go by position, as DuckDB takes names that differ in case for one. */
    void read(Path file, List<Carrier> columns, PreparedStatement insert) throws SQLException {
        String pattern = file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
        String query = "SELECT " + each(columns, (name, column) -> column.selected(name)) + " FROM read_parquet("
                + quoted(pattern) + ", hive_partitioning = false) AS part (" + each(columns, (name, column) -> name)
                + ")";
        try (Statement statement = duck.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            long bytes = 0;
            while (rows.next()) {
                for (int i = 0; i < columns.size(); i++) {
                    Object value = columns.get(i).read(rows, i + 1);
                    insert.setObject(i + 1, value);
                    bytes += Carrier.size(value);
                }
                insert.addBatch();
                if (bytes >= BATCH_BYTES) {
                    insert.executeBatch();
                    bytes = 0;
                }
            }
            insert.executeBatch();
        }
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }

    private static String each(List<Carrier> columns, BiFunction<String, Carrier, String> text) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> text.apply("c" + i, columns.get(i)))
                .collect(joining(", "));
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }
}
