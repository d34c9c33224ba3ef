package org.agoradb.cli;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.agoradb.bench.MoveBenchmark;
import org.agoradb.bench.TpchBenchmark;
import org.agoradb.bench.TpchData;
import org.agoradb.bench.TpchQuery;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "bench",
        subcommands = MarketBenchCommand.class,
        description = "Runs a benchmark on three temporary sites.")
final class BenchCommand {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Command(description = "Loads TPC-H, then checks and times its 22 queries beside one DuckDB process.")
    int tpch(
            @Option(
                            names = "--scale",
                            defaultValue = "0.1",
                            converter = Scale.class,
                            paramLabel = "S",
                            description = "The scale factor. Default: ${DEFAULT-VALUE}.")
                    TpchData data,
            @Option(
                            names = "--runs",
                            defaultValue = "3",
                            paramLabel = "N",
                            description = "Runs of each query, whose median counts. Default: ${DEFAULT-VALUE}.")
                    int runs)
            throws IOException, InterruptedException, SQLException {
        if (runs < 1 || runs > 1000) {
            throw new ParameterException(spec.subcommands().get("tpch"), "--runs must be 1 to 1000");
        }
        ScratchFederation federation = ScratchFederation.start();
        federation.load(data);
        System.err.println("Loading the same rows into DuckDB");
        try (TpchBenchmark benchmark = new TpchBenchmark(data);
                Connection agora = DriverManager.getConnection(federation.url())) {
            System.out.printf(
                    "%-5s %8s %10s %10s %7s  %s%n", "query", "rows", "agora_ms", "duckdb_ms", "ratio", "answer");
            List<TpchBenchmark.Measurement> all = new ArrayList<>();
            for (TpchQuery query : TpchQuery.all()) {
                TpchBenchmark.Measurement measurement = benchmark.measure(agora, query, runs);
                print("q" + query.number(), measurement);
                all.add(measurement);
            }
            TpchBenchmark.Measurement total =
                    all.stream().reduce(BenchCommand::sum).orElseThrow();
            print("total", total);
            return total.correct() ? 0 : 1;
        }
    }

    @Command(description = "Moves, splits and coalesces one fragment, and times a client that writes to it meanwhile.")
    int move(
            @Option(
                            names = "--rows",
                            defaultValue = "1000000",
                            paramLabel = "N",
                            description = "The fragment's rows. Default: ${DEFAULT-VALUE}.")
                    int rows)
            throws IOException, InterruptedException, SQLException {
        if (rows < 1) {
            throw new ParameterException(spec.subcommands().get("move"), "--rows must be 1 or more");
        }
        String url = ScratchFederation.start().url();
        try (Connection operator = DriverManager.getConnection(url);
                Connection client = DriverManager.getConnection(url)) {
            if (!new MoveBenchmark(operator, client, rows).run(System.out)) {
                throw new CommandFailure("rows or updates were lost");
            }
        }
        return 0;
    }

    private static TpchBenchmark.Measurement sum(TpchBenchmark.Measurement a, TpchBenchmark.Measurement b) {
        return new TpchBenchmark.Measurement(
                a.rows() + b.rows(),
                a.correct() && b.correct(),
                a.millis() + b.millis(),
                a.referenceMillis() + b.referenceMillis());
    }

    private static void print(String name, TpchBenchmark.Measurement result) {
        System.out.printf(
                Locale.ROOT,
                "%-5s %8d %10.1f %10.1f %7.2f  %s%n",
                name,
                result.rows(),
                result.millis(),
                result.referenceMillis(),
                result.millis() / result.referenceMillis(),
                result.correct() ? "right" : "WRONG");
    }
}
