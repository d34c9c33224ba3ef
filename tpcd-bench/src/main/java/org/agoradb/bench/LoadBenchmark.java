package org.agoradb.bench;

import static org.agoradb.bench.Sheet.fixed;

import com.google.common.base.Stopwatch;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Times the same batches of TPC-H rows into one plain Derby, and then into Agora. */
public final class LoadBenchmark {
    private record Baseline(long rows, Duration time) {}

    private final Map<Table, Baseline> baselines;

    private LoadBenchmark(Map<Table, Baseline> baselines) {
        this.baselines = baselines;
    }

    /** Comes first, so that Derby does not share the cores with sites that are starting, or tidying up after a load. */
    public static LoadBenchmark intoDerby(TpchData data, Path folder, LongConsumer progress) throws SQLException {
        Map<Table, Baseline> baselines = new LinkedHashMap<>();
        try (PlainDerby derby = new PlainDerby(folder);
                Connection connection = derby.connect()) {
            for (Table table : data.tables(Testbed.SITES)) {
                table.create(connection);
                Duration time = table.fill(connection, progress);
                baselines.put(table, new Baseline(table.count(connection), time));
            }
        }
        return new LoadBenchmark(baselines);
    }

    /** Loads Agora, and gives the report. */
    public Result intoAgora(Engine agora, LongConsumer progress) throws SQLException {
        Sheet sheet = new Sheet("Batched inserts", List.of("table", "rows", "agora_s", "derby_s", "agora/derby"));
        try (Connection connection = agora.connect()) {
            Duration own = Duration.ZERO;
            Baseline total = new Baseline(0, Duration.ZERO);
            for (Map.Entry<Table, Baseline> entry : baselines.entrySet()) {
                Baseline baseline = entry.getValue();
                entry.getKey().createInAgora(connection);
                Duration time = entry.getKey().fill(connection, progress);
                sheet.add(row(entry.getKey().name(), time, baseline));
                own = own.plus(time);
                total = new Baseline(total.rows + baseline.rows, total.time.plus(baseline.time));
            }
            sheet.add(row("total", own, total));
            return new Result(sheet, check(connection, sheet));
        }
    }

    public record Result(Sheet sheet, boolean right) {}

    /** Timed as well, since work that a load had put off would show here. */
    private boolean check(Connection agora, Sheet sheet) throws SQLException {
        Stopwatch counting = Stopwatch.createStarted();
        boolean right = true;
        for (Map.Entry<Table, Baseline> entry : baselines.entrySet()) {
            long rows = entry.getKey().count(agora);
            if (rows != entry.getValue().rows) {
                sheet.note("WRONG: agora has " + rows + " rows in "
                        + entry.getKey().name());
                right = false;
            }
        }
        sheet.note("Counting the rows in agora straight afterwards took " + seconds(counting.elapsed()) + " s");
        return right;
    }

    private static List<String> row(String name, Duration time, Baseline baseline) {
        return List.of(
                name,
                String.valueOf(baseline.rows),
                seconds(time),
                seconds(baseline.time),
                fixed((double) time.toNanos() / baseline.time.toNanos(), 2));
    }

    private static String seconds(Duration time) {
        return fixed(time.toNanos() / 1e9, 2);
    }
}
