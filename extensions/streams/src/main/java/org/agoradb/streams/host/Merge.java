package org.agoradb.streams.host;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.agoradb.proto.StreamEntry;
import org.agoradb.streams.log.Tailer;

/** The entries of a query's streams in the order of their stamps, which is the same on every replay. */
final class Merge implements AutoCloseable {
    /** An entry of the stream at a place in the list. */
    record Next(int stream, StreamEntry entry) {}

    private final List<Tailer> logs;

    Merge(List<Tailer> logs) {
        this.logs = logs;
    }

    /** Empty if some log must be heard from first. */
    Optional<Next> next() {
        int first = -1;
        for (int stream = 0; stream < logs.size(); stream++) {
            if (!logs.get(stream).entries().isEmpty()
                    && (first < 0 || reach(logs.get(stream)) < reach(logs.get(first)))) {
                first = stream;
            }
        }
        if (first < 0) {
            return Optional.empty();
        }
        long stamp = reach(logs.get(first));
        return logs.stream().allMatch(log -> reach(log) >= stamp)
                ? Optional.of(new Next(first, logs.get(first).entries().remove()))
                : Optional.empty();
    }

    /** Waits for the log that is furthest behind. */
    void fetch(Duration patience, Runnable check) {
        logs.stream()
                .filter(log -> log.entries().isEmpty())
                .min(Comparator.comparingLong(Tailer::through))
                .orElseThrow()
                .fetch(patience, check);
    }

    private static long reach(Tailer log) {
        return log.entries().isEmpty() ? log.through() : log.entries().element().getStamp();
    }

    @Override
    public void close() {
        logs.forEach(Tailer::close);
    }
}
