package org.agoradb.coordinator.quality;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One attempt at a query, at one moment.
 *
 * @param monitors one for each task, producers before their consumers
 * @param attempt counted from 1
 * @param begun when it was awarded, on the same clock as {@code elapsed}
 * @param elapsed from the query's first award, less the time that its client held it back
 * @param promised the delay of the attempt's deal
 * @param firstRow when it came, if it has
 */
public record Standing(
        List<Monitor> monitors,
        int attempt,
        Duration begun,
        Duration elapsed,
        Duration promised,
        Optional<Duration> firstRow,
        Coverage coverage) {
    /** The tasks that are to blame if the query is late, the worst first: those behind their promise, or else the longest. */
    public List<Monitor> laggards() {
        List<Monitor> unfinished = monitors.stream()
                .filter(monitor -> monitor.stage() != Monitor.Stage.DONE)
                .toList();
        List<Monitor> behind = unfinished.stream()
                .filter(monitor -> monitor.overrun().compareTo(Duration.ZERO) > 0)
                .sorted(Comparator.comparing(Monitor::overrun).reversed())
                .toList();
        return behind.isEmpty()
                ? unfinished.stream().max(Comparator.comparing(Monitor::remaining)).stream()
                        .toList()
                : behind;
    }
}
