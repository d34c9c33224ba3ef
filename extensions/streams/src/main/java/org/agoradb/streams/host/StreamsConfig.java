package org.agoradb.streams.host;

import com.google.common.net.HostAndPort;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.agoradb.core.config.Memory;
import org.agoradb.core.config.Section;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.market.Durations;

/**
 * The {@code [streams]} section of {@code site.toml}.
 *
 * @param cluster the REST address of a Flink cluster; empty for a Flink process of the site's own
 * @param callback where the site listens for its jobs, and where they reach it; port 0 for any
 * @param parallelism the tasks of a keyed operator; empty for one to a core
 * @param capacity how many queries it hosts at once
 * @param lag how far a query may fall behind before the site asks to be relieved of it
 * @param memory the heap of its Flink process, in bytes
 */
public record StreamsConfig(
        Optional<HostAndPort> cluster,
        HostAndPort callback,
        OptionalInt parallelism,
        int capacity,
        Duration lag,
        long memory) {
    public static final StreamsConfig USUAL = new StreamsConfig(
            Optional.empty(),
            HostAndPort.fromParts("127.0.0.1", 0),
            OptionalInt.empty(),
            16,
            Duration.ofSeconds(10),
            1_000_000_000);

    static final int MOST_TASKS = 64;
    static final int MOST_QUERIES = 256;
    private static final long LEAST_MEMORY = 256_000_000;

    /** {@code address} reads the value of a key as a host and a port. */
    public static StreamsConfig in(
            Section top, BiFunction<String, Function<String, AgoraException>, HostAndPort> address) {
        return top.section("streams", "cluster", "callback", "parallelism", "capacity", "lag", "memory")
                .map(section -> {
                    Function<String, Optional<HostAndPort>> optional =
                            key -> section.text(key).map(text -> address.apply(text, why -> section.mistake(key, why)));
                    return new StreamsConfig(
                            optional.apply("cluster"),
                            optional.apply("callback").orElse(USUAL.callback),
                            section.whole("parallelism", 1, MOST_TASKS),
                            section.whole("capacity", 0, MOST_QUERIES).orElse(USUAL.capacity),
                            section.text("lag").map(text -> lag(section, text)).orElse(USUAL.lag),
                            section.text("memory")
                                    .map(text -> memory(section, text))
                                    .orElse(USUAL.memory));
                })
                .orElse(USUAL);
    }

    int tasks() {
        return parallelism.orElse(Math.min(MOST_TASKS, Runtime.getRuntime().availableProcessors()));
    }

    private static Duration lag(Section section, String text) {
        return Durations.parse(text)
                .filter(lag -> lag.toSeconds() >= 1)
                .orElseThrow(() ->
                        section.mistake("lag", "'" + text + "' is not a duration of a second or more, such as 10s"));
    }

    private static long memory(Section section, String text) {
        long bytes = Memory.size(text, why -> section.mistake("memory", why));
        if (bytes < LEAST_MEMORY) {
            throw section.mistake("memory", "'" + text + "' is less than Flink needs: the least is 256MB");
        }
        return bytes;
    }
}
