package org.agoradb.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.agoradb.bench.scale.ScaleBenchmark;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "scale",
        description =
                "Simulates federations of up to thousands of sites, and times the matching of subscription rules.",
        footer = "  agora bench scale --sites 100,2000 --rules 10000")
final class ScaleBenchCommand implements Callable<Integer> {
    private static final int MOST_SITES = 20_000;
    private static final int MOST_RULES = 500_000;

    /** Of the heap, with some to spare. */
    private static final long BYTES_A_SITE = 220_000;

    private static final long BYTES_A_RULE = 2000;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(
            names = "--sites",
            split = ",",
            defaultValue = "10,100,1000,10000",
            paramLabel = "N",
            description = "The federations' sizes. Default: ${DEFAULT-VALUE}.")
    List<Integer> sizes = new ArrayList<>();

    @Option(names = "--rules", paramLabel = "N", description = "The rules to match against. Default: ${DEFAULT-VALUE}.")
    int rules = 100_000;

    @Option(names = "--seed", paramLabel = "N", description = "Of all randomness. Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Override
    public Integer call() throws IOException {
        if (sizes.isEmpty()
                || sizes.stream().anyMatch(size -> size < ScaleBenchmark.FEWEST_SITES || size > MOST_SITES)) {
            throw new ParameterException(
                    spec.commandLine(), "--sites must each be " + ScaleBenchmark.FEWEST_SITES + " to " + MOST_SITES);
        } else if (rules < 1 || rules > MOST_RULES) {
            throw new ParameterException(spec.commandLine(), "--rules must be 1 to " + MOST_RULES);
        }
        long needed = Math.max(Collections.max(sizes) * BYTES_A_SITE, rules * BYTES_A_RULE);
        if (needed > Runtime.getRuntime().maxMemory()) {
            throw new CommandFailure(
                    "that needs a larger heap: set AGORA_JAVA_OPTS=-Xmx" + (needed / 900_000 + 100) + "m");
        }
        Path folder = Files.createTempDirectory("agora-scale-");
        try {
            return new ScaleBenchmark(sizes, rules, seed).run(folder, System.err, System.out) ? 0 : 1;
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
