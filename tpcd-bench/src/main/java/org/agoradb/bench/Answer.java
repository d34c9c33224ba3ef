package org.agoradb.bench;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows, and the median time that it took to fetch them all. */
record Answer(List<List<@Nullable Object>> rows, double millis) {
    static Answer of(Connection connection, String sql, int runs) throws SQLException {
        double[] millis = new double[runs];
        List<List<@Nullable Object>> rows = List.of();
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            rows = fetch(connection, sql);
            millis[run] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        return new Answer(rows, millis[runs / 2]);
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

    private static List<List<@Nullable Object>> fetch(Connection connection, String sql) throws SQLException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>(width);
                for (int column = 1; column <= width; column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
