package org.agoradb.bench.market;

import com.google.common.math.Quantiles;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The few ways in which these benchmarks use a connection. */
final class Sql {
    private Sql() {}

    static void run(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Reads all rows of a query, and gives the milliseconds that this took. */
    static double drain(Connection connection, String sql) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                // The rows are only counted in time.
            }
        }
        return (System.nanoTime() - start) / 1e6;
    }

    static double medianMillis(Connection connection, String sql, int runs) throws SQLException {
        double[] millis = new double[runs];
        for (int run = 0; run < runs; run++) {
            millis[run] = drain(connection, sql);
        }
        return Quantiles.median().compute(millis);
    }

    static double number(Connection connection, String sql) throws SQLException {
        return Double.parseDouble(text(connection, sql));
    }

    /** The first value of a query's first row. */
    static String text(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            if (!rows.next()) {
                throw new SQLException("no row from: " + sql);
            }
            return String.valueOf(rows.getString(1));
        }
    }
}
