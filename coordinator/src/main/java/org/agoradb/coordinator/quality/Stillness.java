package org.agoradb.coordinator.quality;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Notices an attempt in which nothing computes and no row moves, though every site answers. */
public final class Stillness {
    /** On top of twice the promise. Bids count the work that is ahead of them, so a queue alone is no stall. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private List<List<Object>> last = List.of();
    private Duration since = Duration.ZERO;

    /** The tasks that may be to blame, the likeliest first; none unless the attempt has stalled. */
    public List<Monitor> suspects(Standing standing) {
        List<List<Object>> now = standing.monitors().stream()
                .map(monitor -> List.<Object>of(monitor.stage(), monitor.rows()))
                .toList();
        if (!now.equals(last)
                || !at(standing, Monitor.Stage.COMPUTING).isEmpty()
                || !at(standing, Monitor.Stage.SILENT).isEmpty()) {
            last = now;
            since = standing.elapsed();
        }
        if (standing.elapsed()
                        .minus(since)
                        .compareTo(standing.promised().multipliedBy(2).plus(PATIENCE))
                < 0) {
            return List.of();
        }
        List<Monitor> queued = at(standing, Monitor.Stage.QUEUED);
        // With no task in a queue, a link is stuck, and moving either of its ends may do.
        return queued.isEmpty()
                ? Stream.concat(
                                at(standing, Monitor.Stage.SENDING).stream(),
                                at(standing, Monitor.Stage.WAITING).stream())
                        .toList()
                : queued;
    }

    private static List<Monitor> at(Standing standing, Monitor.Stage stage) {
        return standing.monitors().stream()
                .filter(monitor -> monitor.stage() == stage)
                .toList();
    }
}
