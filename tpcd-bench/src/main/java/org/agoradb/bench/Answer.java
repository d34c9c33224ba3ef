package org.agoradb.bench;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows, and the time that it took to fetch them all. */
record Answer(List<List<@Nullable Object>> rows, double millis) {
    /** A zero {@code timeout} means none. */
    static Answer of(Connection connection, String sql, Duration timeout) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement()) {
            if (!timeout.isZero()) {
                statement.setQueryTimeout((int) timeout.toSeconds());
            }
            try (ResultSet result = statement.executeQuery(sql)) {
                return new Answer(fetch(result), (System.nanoTime() - start) / 1e6);
            }
        }
    }

    /** Whether the rows are equal and in the same order, numbers to nine significant digits. */
    boolean agreesWith(Answer other) {
        return same(rows, other.rows);
    }

    private static boolean same(@Nullable Object left, @Nullable Object right) {
        if (left instanceof List<?> a && right instanceof List<?> b) {
            return a.size() == b.size() && IntStream.range(0, a.size()).allMatch(i -> same(a.get(i), b.get(i)));
        }
        if (left instanceof Number a && right instanceof Number b) {
            return Math.abs(a.doubleValue() - b.doubleValue()) <= 1e-9 * Math.max(1, Math.abs(a.doubleValue()));
        }
        return (left == null || right == null)
                ? Objects.equals(left, right)
                : left.toString().equals(right.toString());
    }

    private static List<List<@Nullable Object>> fetch(ResultSet result) throws SQLException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        int width = result.getMetaData().getColumnCount();
        while (result.next()) {
            List<@Nullable Object> row = new ArrayList<>(width);
            for (int column = 1; column <= width; column++) {
                row.add(result.getObject(column));
            }
            rows.add(row);
        }
        return rows;
    }
}
