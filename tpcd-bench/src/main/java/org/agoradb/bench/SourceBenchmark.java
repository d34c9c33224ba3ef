package org.agoradb.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.math.Quantiles;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Times a selective aggregate over an attached database, beside the same query asked of it directly. */
public record SourceBenchmark(Connection source, int thousands) {
    private static final String SCHEMA = "agora_bench";
    private static final int WARM_UPS = 20;
    private static final int ROUNDS = 11;
    private static final String QUERY = "SELECT region, count(*), sum(amount) FROM " + SCHEMA
            + ".sale WHERE amount BETWEEN 100 AND 150 AND region <> 'r0' GROUP BY region ORDER BY region";

    /** {@code attached} is the source's name and site, as {@code IMPORT} takes them. Says whether the answers agreed. */
    public boolean run(Connection agora, String attached, PrintStream out) throws SQLException {
        try (Statement there = source.createStatement();
                Statement here = agora.createStatement()) {
            // It fails if the schema is somebody's own.
            there.execute("CREATE SCHEMA " + SCHEMA);
            try {
                fill(there);
                here.execute("IMPORT FOREIGN SCHEMA " + SCHEMA + " FROM SERVER " + attached + " INTO " + SCHEMA);
                here.execute("ANALYZE " + SCHEMA + ".sale");
                return time(agora, out);
            } finally {
                there.execute("DROP TABLE IF EXISTS " + SCHEMA + ".sale");
                there.execute("DROP TABLE IF EXISTS " + SCHEMA + ".digits");
                there.execute("DROP SCHEMA " + SCHEMA);
            }
        }
    }

    private void fill(Statement there) throws SQLException {
        there.execute("CREATE TABLE " + SCHEMA + ".digits (n integer)");
        there.execute(IntStream.range(0, Math.max(1000, thousands))
                .mapToObj(n -> "(" + n + ")")
                .collect(joining(", ", "INSERT INTO " + SCHEMA + ".digits VALUES ", "")));
        there.execute("CREATE TABLE " + SCHEMA + ".sale (id integer, region varchar(8), amount decimal(8, 2))");
        there.execute("""
                INSERT INTO %1$s.sale
                SELECT a.n * 1000 + b.n, CASE a.n %% 4 WHEN 0 THEN 'r0' WHEN 1 THEN 'r1' WHEN 2 THEN 'r2' ELSE 'r3' END, b.n
                FROM %1$s.digits a, %1$s.digits b WHERE a.n < %2$d AND b.n < 1000""".formatted(SCHEMA, thousands));
    }

    /** The two take turns, so that they meet the same machine. */
    private boolean time(Connection agora, PrintStream out) throws SQLException {
        List<Double> direct = new ArrayList<>();
        List<Double> through = new ArrayList<>();
        boolean right = true;
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
            Answer own = Answer.of(source, QUERY, Duration.ZERO);
            Answer bought = Answer.of(agora, QUERY, Duration.ZERO);
            right &= bought.agreesWith(own);
            if (round >= 0) {
                direct.add(own.millis());
                through.add(bought.millis());
            }
        }
        double sent = ((Number)
                        requireNonNull(Answer.of(agora, "SELECT sum(rows_read) FROM agora.sources", Duration.ZERO)
                                .rows()
                                .get(0)
                                .get(0)))
                .doubleValue();
        double alone = Quantiles.median().compute(direct);
        double federated = Quantiles.median().compute(through);
        Sheet sheet = new Sheet(
                String.format(Locale.ROOT, "A selective aggregate over %,d rows", thousands * 1000L),
                List.of("source_ms", "agora_ms", "ratio", "rows_sent_each_time"));
        sheet.add(List.of(
                Sheet.fixed(alone, 1),
                Sheet.fixed(federated, 1),
                Sheet.fixed(federated / alone, 2),
                Sheet.fixed(sent / (WARM_UPS + ROUNDS), 0)));
        sheet.print(out);
        return right;
    }
}
