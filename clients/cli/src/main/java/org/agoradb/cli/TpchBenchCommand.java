package org.agoradb.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.agoradb.bench.Distance;
import org.agoradb.bench.Engine;
import org.agoradb.bench.TpchBenchmark;
import org.agoradb.bench.TpchData;
import org.agoradb.bench.TpchQuery;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "tpch",
        description = "Loads TPC-H, then checks and times its 22 queries beside one DuckDB process and any peers.",
        footer = "  agora bench tpch --scale 0.1 --runs 5")
final class TpchBenchCommand implements Callable<Integer> {
    private static final int MOST_PASSES = 1000;

    enum Protocol {
        AUTO,
        BID,
        ORDER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Mixin
    ScaleOption scale = new ScaleOption();

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Runs of each query, whose median counts. Default: ${DEFAULT-VALUE}.")
    int runs = 3;

    @Option(
            names = "--warm-up",
            paramLabel = "N",
            description = "Runs of each query before those, which are not timed. Default: ${DEFAULT-VALUE}.")
    int warmUps = 1;

    @Option(
            names = "--peer-timeout",
            defaultValue = "60s",
            converter = TimeSpan.class,
            paramLabel = "TIME",
            description = "How long a peer may take over a query. Default: ${DEFAULT-VALUE}.")
    @SuppressWarnings("NullAway.Init")
    Duration peerTimeout;

    @Option(names = "--dir", paramLabel = "D", description = "Keeps the sites there, and reuses what they have loaded.")
    @Nullable
    Path folder;

    @Option(
            names = "--protocol",
            paramLabel = "P",
            description = "Agora's setting: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    Protocol protocol = Protocol.AUTO;

    @Mixin
    Peers peers = new Peers();

    @Mixin
    Conditions conditions = new Conditions();

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        TpchBenchmark.Method method = method();
        TpchData data = scale.data;
        List<Engine> others = peers.reach();
        ScratchFederation federation = folder == null ? ScratchFederation.create() : ScratchFederation.createIn(folder);
        for (Engine peer : others) {
            try (Loading loading = new Loading(peer.name(), data)) {
                data.load(peer, loading);
            }
        }
        Optional<Distance> distance = conditions.start(federation);
        federation.load(data);
        PeakMemory peaks = new PeakMemory(federation);
        peaks.read("loaded");
        PrintStream progress = System.err;
        try (TpchBenchmark benchmark = new TpchBenchmark(data, method, progress)) {
            Engine agora = Engine.agora(federation.url() + "?protocol=" + protocol);
            boolean right = benchmark.run(agora, others, distance, System.out);
            peaks.read("queried");
            peaks.print(System.out);
            return right ? 0 : 1;
        }
    }

    private TpchBenchmark.Method method() {
        conditions.check(spec.commandLine());
        if (runs < 1 || runs > MOST_PASSES) {
            throw new ParameterException(spec.commandLine(), "--runs must be 1 to " + MOST_PASSES);
        }
        if (warmUps < 0 || warmUps > MOST_PASSES) {
            throw new ParameterException(spec.commandLine(), "--warm-up must be 0 to " + MOST_PASSES);
        }
        if (peerTimeout.isZero() || peerTimeout.toNanosPart() != 0) {
            throw new ParameterException(spec.commandLine(), "--peer-timeout must be whole seconds, 1s or more");
        }
        return new TpchBenchmark.Method(TpchQuery.all(), warmUps, runs, peerTimeout, conditions.clients);
    }
}
