package org.agoradb.cli;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.agoradb.bench.Engine;
import org.agoradb.bench.FunctionBenchmark;
import org.agoradb.bench.LoadBenchmark;
import org.agoradb.bench.MoveBenchmark;
import org.agoradb.bench.TpchData;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "bench",
        subcommands = {
            TpchBenchCommand.class,
            LookupBenchCommand.class,
            MarketBenchCommand.class,
            ScaleBenchCommand.class,
            SourceBenchCommand.class,
            StreamsBenchCommand.class
        },
        description = "Runs a benchmark, on three temporary sites or in simulation.",
        footer = "  agora bench tpch --scale 0.1")
final class BenchCommand {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Command(
            description = "Times a bulk load of TPC-H beside the same batches into one plain Derby.",
            footer = "  agora bench load --scale 0.1")
    int load(@Mixin ScaleOption scale, @Mixin MemoryOption memory)
            throws IOException, InterruptedException, SQLException {
        TpchData data = scale.data;
        ScratchFederation federation = ScratchFederation.create();
        memory.applyTo(federation);
        LoadBenchmark benchmark;
        try (Loading loading = new Loading("derby", data)) {
            benchmark = LoadBenchmark.intoDerby(data, federation.folder().resolve("derby"), loading);
        }
        federation.up();
        LoadBenchmark.Result result;
        try (Loading loading = new Loading("agora", data)) {
            result = benchmark.intoAgora(Engine.agora(federation.url()), loading);
        }
        result.sheet().print(System.out);
        PeakMemory peaks = new PeakMemory(federation);
        peaks.read("loaded");
        peaks.print(System.out);
        return result.right() ? 0 : 1;
    }

    @Command(
            description = "Moves, splits and coalesces one fragment, and times a client that writes to it meanwhile.",
            footer = "  agora bench move --rows 1000000")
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

    @Command(
            description = "Times a function in WebAssembly beside the same arithmetic in SQL.",
            footer = "  agora bench functions --rows 2000000")
    int functions(
            @Option(
                            names = "--rows",
                            defaultValue = "2000000",
                            paramLabel = "N",
                            description = "The table's rows. Default: ${DEFAULT-VALUE}.")
                    int rows)
            throws IOException, InterruptedException, SQLException {
        if (rows < 1) {
            throw new ParameterException(spec.subcommands().get("functions"), "--rows must be 1 or more");
        }
        try (Connection connection =
                DriverManager.getConnection(ScratchFederation.start().url())) {
            if (!new FunctionBenchmark(connection, rows).run(System.out)) {
                throw new CommandFailure("a sum was wrong");
            }
        }
        return 0;
    }
}
