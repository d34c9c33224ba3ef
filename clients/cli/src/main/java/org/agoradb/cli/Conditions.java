package org.agoradb.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.bench.DelayedLinks;
import org.agoradb.bench.Distance;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options for the links, the clients and the memory under which statements are timed. */
final class Conditions {
    private static final int MOST_CLIENTS = 256;
    private static final Duration LONGEST_ROUND_TRIP = Duration.ofSeconds(1);

    @Option(
            names = "--round-trip",
            converter = TimeSpan.class,
            paramLabel = "TIME",
            description = "Puts links with this round trip between the sites, such as 40ms.")
    @Nullable
    Duration roundTrip;

    @Option(
            names = "--clients",
            split = ",",
            paramLabel = "N",
            description = "Also measures throughput with so many clients at once, such as 1,4,16.")
    List<Integer> clients = new ArrayList<>();

    @Mixin
    MemoryOption memory = new MemoryOption();

    void check(CommandLine command) {
        if (clients.stream().anyMatch(count -> count < 1 || count > MOST_CLIENTS)) {
            throw new ParameterException(command, "--clients must each be 1 to " + MOST_CLIENTS);
        }
        if (roundTrip != null && (roundTrip.toMillis() < 1 || roundTrip.compareTo(LONGEST_ROUND_TRIP) > 0)) {
            throw new ParameterException(command, "--round-trip must be 1ms to 1s");
        }
    }

    /** Starts the sites. Any links between them last as long as this process, so that the sites can part properly. */
    Optional<Distance> start(ScratchFederation federation) throws IOException, InterruptedException {
        Optional<Distance> distance =
                Optional.ofNullable(roundTrip).map(time -> new Distance(new DelayedLinks(Duration.ZERO), time));
        if (distance.isPresent()) {
            federation.putBehind(distance.get().links());
        }
        memory.applyTo(federation);
        federation.up();
        return distance;
    }
}
