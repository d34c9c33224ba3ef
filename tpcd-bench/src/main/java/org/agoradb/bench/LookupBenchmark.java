package org.agoradb.bench;

import static org.agoradb.bench.Sheet.fixed;

import com.google.common.math.Quantiles;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;

/** Times prepared statements on one row, each a transaction of its own, through a site that does not hold the row. */
public final class LookupBenchmark {
    public enum Operation {
        SELECT,
        INSERT,
        UPDATE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What to measure, and for how long.
     *
     * @param warmUp how long each operation runs on each engine before it is timed for {@code time}
     * @param clients the numbers of clients at which to measure the throughput of selects
     */
    public record Method(Set<Operation> operations, int rows, Duration warmUp, Duration time, List<Integer> clients) {}

    private final Method method;
    private final PrintStream progress;

    public LookupBenchmark(Method method, PrintStream progress) {
        this.method = method;
        this.progress = progress;
    }

    /** Prints the report, and says whether every answer was right. */
    public boolean run(Engine agora, List<Engine> peers, Optional<Distance> distance, PrintStream out)
            throws SQLException, InterruptedException {
        try (Reference reference = new Reference()) {
            List<Items> engines = load(agora, reference, peers);
            if (distance.isPresent()) {
                // Behind long links, too few statements would fit into the warm-up.
                for (Operation operation : method.operations) {
                    warmUp(engines.get(0), operation);
                }
                distance.get().impose(progress);
            }
            latency(engines).print(out);
            if (!method.clients.isEmpty()) {
                throughput(engines).print(out);
            }
            boolean right = true;
            for (Items items : engines) {
                if (!items.areRight()) {
                    out.println("WRONG: " + items.engine().name() + " gave a wrong answer, or lost a write");
                    right = false;
                }
            }
            return right;
        }
    }

    private List<Items> load(Engine agora, Reference reference, List<Engine> peers) throws SQLException {
        progress.println("Loading " + method.rows + " rows into each engine");
        Table table = Items.table(method.rows);
        try (Connection connection = agora.connect()) {
            table.createInAgora(connection);
            table.fill(connection, rows -> {});
            table.analyze(connection);
        }
        reference.addWithKey(table);
        List<Engine> engines = new ArrayList<>(List.of(agora, reference.engine()));
        for (Engine peer : peers) {
            try (Connection connection = peer.connect()) {
                if (table.create(connection) > 0) {
                    table.empty(connection);
                }
                table.fill(connection, rows -> {});
                table.analyzeIfKnown(connection);
            }
            engines.add(peer);
        }
        return engines.stream().map(engine -> new Items(engine, method.rows)).toList();
    }

    private Sheet latency(List<Items> engines) throws SQLException {
        Sheet sheet = new Sheet(
                "One row by its key",
                List.of("statement", "engine", "runs", "median_ms", "p10_ms", "p90_ms", "p99_ms", "agora/engine"));
        for (Operation operation : method.operations) {
            List<Double> medians = new ArrayList<>();
            for (Items items : engines) {
                double[] millis = time(items, operation);
                double median = Quantiles.median().compute(millis);
                medians.add(median);
                sheet.add(List.of(
                        operation.toString(),
                        items.engine().name(),
                        String.valueOf(millis.length),
                        fixed(median, 3),
                        fixed(Quantiles.percentiles().index(10).compute(millis), 3),
                        fixed(Quantiles.percentiles().index(90).compute(millis), 3),
                        fixed(Quantiles.percentiles().index(99).compute(millis), 3),
                        fixed(medians.get(0) / median, 2)));
            }
        }
        return sheet;
    }

    private Sheet throughput(List<Items> engines) throws SQLException, InterruptedException {
        List<String> header = new ArrayList<>(List.of("clients"));
        engines.forEach(items -> header.add(items.engine().name()));
        Sheet sheet = new Sheet("Selects a second", header);
        for (int clients : method.clients) {
            progress.println("Measuring throughput with clients: " + clients);
            List<String> cells = new ArrayList<>(List.of(String.valueOf(clients)));
            for (Items items : engines) {
                Clients.Work selects = connection -> repeat(connection, items, Operation.SELECT, method.time).length;
                cells.add(fixed(Clients.throughput(items.engine(), clients, selects), 0));
            }
            sheet.add(cells);
        }
        return sheet;
    }

    private void warmUp(Items items, Operation operation) throws SQLException {
        progress.println("Warming up " + operation + " on " + items.engine().name());
        try (Connection connection = items.engine().connect()) {
            repeat(connection, items, operation, method.warmUp);
        }
    }

    private double[] time(Items items, Operation operation) throws SQLException {
        warmUp(items, operation);
        try (Connection connection = items.engine().connect()) {
            return repeat(connection, items, operation, method.time);
        }
    }

    /** Gives the milliseconds of each run, of which there is at least one. */
    private static double[] repeat(Connection connection, Items items, Operation operation, Duration time)
            throws SQLException {
        DoubleStream.Builder millis = DoubleStream.builder();
        try (PreparedStatement statement = items.prepare(connection, operation)) {
            long first = System.nanoTime();
            long end;
            do {
                long start = System.nanoTime();
                items.run(statement, operation);
                end = System.nanoTime();
                millis.add((end - start) / 1e6);
            } while (end - first < time.toNanos());
        }
        return millis.build().toArray();
    }
}
