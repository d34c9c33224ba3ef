package org.agoradb.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.agoradb.bench.streams.StreamsBenchmark;
import org.agoradb.streams.host.FlinkProcess;
import org.agoradb.streams.host.StreamsConfig;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "streams",
        description =
                "Measures a keyed window's throughput and a filter's latency, beside the same jobs on bare Flink.",
        footer = "  agora bench streams --rate 10000")
final class StreamsBenchCommand implements Callable<Integer> {
    private static final int MOST_WINDOWS = 200;
    private static final int LEAST_RATE = 1000;
    private static final int MOST_RATE = 1_000_000;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(
            names = "--windows",
            paramLabel = "N",
            description = "The windows in a round, each of 100,000 events. Default: ${DEFAULT-VALUE}.")
    int windows = 30;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "The events that the filter is sent in a second. Default: ${DEFAULT-VALUE}.")
    int rate = 50_000;

    @Option(
            names = "--warm-up",
            defaultValue = "30s",
            converter = TimeSpan.class,
            paramLabel = "TIME",
            description = "How long the filter runs untimed. Default: ${DEFAULT-VALUE}.")
    @SuppressWarnings("NullAway.Init")
    Duration warmUp;

    @Option(
            names = "--time",
            defaultValue = "15s",
            converter = TimeSpan.class,
            paramLabel = "TIME",
            description = "How long it is then timed. Default: ${DEFAULT-VALUE}.")
    @SuppressWarnings("NullAway.Init")
    Duration time;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        if (windows < 1 || windows > MOST_WINDOWS) {
            throw new ParameterException(spec.commandLine(), "--windows must be 1 to " + MOST_WINDOWS);
        } else if (rate < LEAST_RATE || rate > MOST_RATE) {
            throw new ParameterException(spec.commandLine(), "--rate must be " + LEAST_RATE + " to " + MOST_RATE);
        } else if (time.toSeconds() < 1 || time.plus(warmUp).toMinutes() >= 10) {
            throw new ParameterException(
                    spec.commandLine(), "--time must be 1s or more and, with --warm-up, less than 10 minutes");
        }
        ScratchFederation federation = ScratchFederation.start();
        List<String> bareFlink =
                FlinkProcess.command("org.agoradb.flink.BareJob", StreamsConfig.USUAL.memory(), federation.folder());
        new StreamsBenchmark(windows, rate, warmUp, time).run(federation.url(), bareFlink, System.out);
        return 0;
    }
}
