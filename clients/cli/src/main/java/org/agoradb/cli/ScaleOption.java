package org.agoradb.cli;

import org.agoradb.bench.TpchData;
import picocli.CommandLine.Option;

/** The {@code --scale} option of a benchmark. */
final class ScaleOption {
    @Option(
            names = "--scale",
            defaultValue = "0.1",
            converter = Scale.class,
            paramLabel = "S",
            description = "The scale factor. Default: ${DEFAULT-VALUE}.")
    @SuppressWarnings("NullAway.Init")
    TpchData data;
}
