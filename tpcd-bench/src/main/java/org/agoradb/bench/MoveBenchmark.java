package org.agoradb.bench;

import com.google.common.base.Stopwatch;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

/** Loads one fragment in one transaction, and times a client that updates it by key while it changes hands. */
public final class MoveBenchmark {
    private static final int WARM_UP_UPDATES = 1000;

    private static final List<String> CHANGES = List.of(
            "MOVE FRAGMENT 1 TO site3", "MOVE FRAGMENT 1 TO site2", "SPLIT FRAGMENT 1", "COALESCE FRAGMENTS 2, 3");

    private final Connection operator;
    private final Connection client;
    private final int rows;
    private final Random random = new Random(1);
    private long updates;

    public MoveBenchmark(Connection operator, Connection client, int rows) {
        this.operator = operator;
        this.client = client;
        this.rows = rows;
    }

    /** Prints a line for each step, and says whether every row and every update is there at the end. */
    public boolean run(PrintStream out) throws SQLException, InterruptedException {
        execute(
                "CREATE TABLE item (id INTEGER PRIMARY KEY, hits INTEGER, note TEXT) FRAGMENT BY HASH (id) INTO 1 AT site2");
        out.printf("%-26s %8s %8s %10s %11s%n", "step", "seconds", "updates", "median_ms", "longest_ms");
        Stopwatch load = Stopwatch.createStarted();
        execute("INSERT INTO item SELECT n, 0, 'the note of row ' || n FROM generate_series(1, " + rows + ") n");
        out.printf(Locale.ROOT, "%-26s %8.1f%n", "load", load.elapsed().toMillis() / 1e3);
        execute("ANALYZE item");
        measure("at rest", () -> updates >= WARM_UP_UPDATES, out);
        for (String change : CHANGES) {
            FutureTask<Boolean> statement = new FutureTask<>(() -> execute("ALTER TABLE item " + change));
            new Thread(statement, "operator").start();
            measure(change, statement::isDone, out);
            try {
                statement.get();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
            }
        }
        try (Statement statement = client.createStatement();
                ResultSet totals = statement.executeQuery("SELECT count(*), sum(hits) FROM item")) {
            return totals.next() && totals.getLong(1) == rows && totals.getLong(2) == updates;
        }
    }

    private void measure(String step, BooleanSupplier done, PrintStream out) throws SQLException {
        List<Double> millis = new ArrayList<>();
        Stopwatch whole = Stopwatch.createStarted();
        try (PreparedStatement update = client.prepareStatement("UPDATE item SET hits = hits + 1 WHERE id = ?")) {
            do {
                update.setInt(1, 1 + random.nextInt(rows));
                long start = System.nanoTime();
                update.executeUpdate();
                millis.add((System.nanoTime() - start) / 1e6);
                updates++;
            } while (!done.getAsBoolean());
        }
        Collections.sort(millis);
        out.printf(
                Locale.ROOT,
                "%-26s %8.1f %8d %10.1f %11.1f%n",
                step,
                whole.elapsed().toMillis() / 1e3,
                millis.size(),
                millis.get(millis.size() / 2),
                millis.get(millis.size() - 1));
    }

    private boolean execute(String sql) throws SQLException {
        try (Statement statement = operator.createStatement()) {
            return statement.execute(sql);
        }
    }
}
