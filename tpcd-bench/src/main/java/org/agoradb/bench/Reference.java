package org.agoradb.bench;

import java.math.BigDecimal;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** One DuckDB in this process's memory: the speed that three sites could at best reach, and the answers that count. */
final class Reference implements AutoCloseable {
    private final DuckDBConnection duckdb =
            DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);

    Reference() throws SQLException {}

    Engine engine() {
        return new Engine("duckdb", duckdb::duplicate);
    }

    /** Without its key, whose index no scan would use. */
    void add(Table table) throws SQLException {
        try (Statement statement = duckdb.createStatement()) {
            statement.execute("CREATE TABLE %s (%s)".formatted(table.name(), String.join(", ", table.columns())));
        }
        append(table);
    }

    void addWithKey(Table table) throws SQLException {
        table.create(duckdb);
        append(table);
    }

    private void append(Table table) throws SQLException {
        try (DuckDBAppender appender = duckdb.createAppender(table.name())) {
            for (List<Object> row : table.rows()) {
                append(appender, row);
            }
            appender.flush();
        }
    }

    private static void append(DuckDBAppender appender, List<Object> row) throws SQLException {
        appender.beginRow();
        for (Object value : row) {
            if (value instanceof Long number) {
                appender.append(number);
            } else if (value instanceof Integer number) {
                appender.append(number);
            } else if (value instanceof BigDecimal number) {
                appender.append(number);
            } else if (value instanceof LocalDate date) {
                appender.append(date);
            } else {
                appender.append((String) value);
            }
        }
        appender.endRow();
    }

    @Override
    public void close() throws SQLException {
        duckdb.close();
    }
}
