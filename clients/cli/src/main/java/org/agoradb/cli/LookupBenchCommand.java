package org.agoradb.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.agoradb.bench.Distance;
import org.agoradb.bench.Engine;
import org.agoradb.bench.LookupBenchmark;
import org.agoradb.bench.LookupBenchmark.Operation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "lookup",
        description = "Times reads and writes of one row, through a site that does not hold it, beside any peers.",
        footer = "  agora bench lookup --rows 10000 select")
final class LookupBenchCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(paramLabel = "STATEMENT", description = "Any of: ${COMPLETION-CANDIDATES}. Default: all.")
    List<Operation> operations = new ArrayList<>();

    @Option(names = "--rows", paramLabel = "N", description = "The table's rows. Default: ${DEFAULT-VALUE}.")
    int rows = 100_000;

    @Option(
            names = "--warm-up",
            defaultValue = "30s",
            converter = TimeSpan.class,
            paramLabel = "TIME",
            description = "How long each statement runs on each engine untimed. Default: ${DEFAULT-VALUE}.")
    @SuppressWarnings("NullAway.Init")
    Duration warmUp;

    @Option(
            names = "--time",
            defaultValue = "5s",
            converter = TimeSpan.class,
            paramLabel = "TIME",
            description = "How long it is then timed. Default: ${DEFAULT-VALUE}.")
    @SuppressWarnings("NullAway.Init")
    Duration time;

    @Mixin
    Peers peers = new Peers();

    @Mixin
    Conditions conditions = new Conditions();

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        LookupBenchmark benchmark = new LookupBenchmark(method(), System.err);
        List<Engine> others = peers.reach();
        ScratchFederation federation = ScratchFederation.create();
        Optional<Distance> distance = conditions.start(federation);
        boolean right = benchmark.run(Engine.agora(federation.url()), others, distance, System.out);
        PeakMemory peaks = new PeakMemory(federation);
        peaks.read("queried");
        peaks.print(System.out);
        return right ? 0 : 1;
    }

    private LookupBenchmark.Method method() {
        conditions.check(spec.commandLine());
        if (rows < 1) {
            throw new ParameterException(spec.commandLine(), "--rows must be 1 or more");
        }
        EnumSet<Operation> chosen = operations.isEmpty() ? EnumSet.allOf(Operation.class) : EnumSet.copyOf(operations);
        return new LookupBenchmark.Method(chosen, rows, warmUp, time, conditions.clients);
    }
}
