package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A connection with the few verbs that tests need. */
public record Client(Connection connection) implements AutoCloseable {
    public static Client of(String url) throws SQLException {
        return new Client(DriverManager.getConnection(url));
    }

    public void run(String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Each row as its values' text, joined by {@code |}. */
    public List<String> rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        for (Map<String, String> row : records(sql)) {
            rows.add(String.join("|", row.values()));
        }
        return rows;
    }

    /** Waits until a query gives just these rows, in any order. */
    public void awaitRows(String sql, String... rows) {
        Eventually.holds(() -> assertThat(rows(sql)).containsExactlyInAnyOrder(rows));
    }

    /** Each row as its values' text, by column name. */
    public List<Map<String, String>> records(String sql) throws SQLException {
        List<Map<String, String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                Map<String, String> row = new LinkedHashMap<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    String name = result.getMetaData().getColumnLabel(column);
                    row.put(row.containsKey(name) ? name + column : name, result.getString(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** A query's rows, as {@link #rows} gives them, and then each warning's SQLSTATE and message. */
    public List<String> answer(String sql) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                lines.add(line(result));
            }
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                lines.add(warning.getSQLState() + ": " + warning.getMessage());
            }
        }
        return lines;
    }

    /** What {@code EXPLAIN ANALYZE} says befell a query. */
    public List<String> fired(String sql) throws SQLException {
        return records("EXPLAIN ANALYZE " + sql).stream()
                .filter(row -> row.get("fired") != null)
                .map(row -> row.get("site") + ": " + row.get("fired"))
                .toList();
    }

    /** The SQLSTATE and message with which a statement fails. */
    public String failure(String sql) {
        return failureOf(() -> {
            try (Statement statement = connection.createStatement()) {
                if (statement.execute(sql)) {
                    drain(statement.getResultSet());
                }
            }
        });
    }

    public static String failureOf(Eventually.Step step) {
        try {
            step.run();
        } catch (SQLException e) {
            return e.getSQLState() + ": " + e.getMessage();
        } catch (Exception e) {
            throw new AssertionError("failed, but not with an SQLException", e);
        }
        throw new AssertionError("succeeded, but must fail");
    }

    /** The present row's values, joined by {@code |}. */
    static String line(ResultSet rows) throws SQLException {
        StringJoiner line = new StringJoiner("|");
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            line.add(rows.getString(column));
        }
        return line.toString();
    }

    /** Reads to the end, since an error may come with any row. */
    public static long drain(ResultSet rows) throws SQLException {
        long count = 0;
        while (rows.next()) {
            count++;
        }
        return count;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
