package org.agoradb.bench;

import com.google.common.math.Quantiles;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;

/** Times a simple function in WebAssembly over one site's table, beside the same sum in plain SQL. */
public record FunctionBenchmark(Connection connection, int rows) {
    private static final int ROUNDS = 5;

    /** The module {@code (func (export "score") (param i64) (result i64) local.get 0 i64.const 3 i64.mul i64.const 1 i64.add)}. */
    private static final String SCORE = "0061736d01000000" + "01060160017e017e" + "03020100" + "0709010573636f72650000"
            + "0a0c010a00200042037e42017c0b";

    /** Prints the speeds, and says whether every answer was right. */
    public boolean run(PrintStream out) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE item AS SELECT n::BIGINT AS x FROM generate_series(1, " + rows + ") n AT site2");
            statement.execute("ANALYZE item");
            statement.execute("CREATE FUNCTION score(x BIGINT) RETURNS BIGINT LANGUAGE WASM AS X'" + SCORE + "'");
            Sheet sheet = new Sheet(
                    "A sum over " + rows + " rows", List.of("term", "first_ms", "median_ms", "million_rows_a_second"));
            boolean right = true;
            for (String term : List.of("x * 3 + 1", "score(x)")) {
                double[] millis = new double[1 + ROUNDS];
                for (int i = 0; i < millis.length; i++) {
                    long start = System.nanoTime();
                    try (ResultSet sum = statement.executeQuery("SELECT sum(" + term + ") FROM item")) {
                        right &= sum.next() && sum.getLong(1) == 3L * rows * (rows + 1L) / 2 + rows;
                    }
                    millis[i] = (System.nanoTime() - start) / 1e6;
                }
                double median = Quantiles.median().compute(Arrays.copyOfRange(millis, 1, millis.length));
                sheet.add(List.of(
                        term, Sheet.fixed(millis[0], 0), Sheet.fixed(median, 0), Sheet.fixed(rows / median / 1e3, 1)));
            }
            sheet.print(out);
            return right;
        }
    }
}
