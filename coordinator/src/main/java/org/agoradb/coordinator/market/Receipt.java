package org.agoradb.coordinator.market;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Quote;
import org.agoradb.core.plan.Task;

/**
 * What was bought for one query, and what came of it. A statement that writes may run several queries.
 *
 * @param planning from the statement's text to its plan
 * @param auction from the plan to the first award
 * @param promised the delay that was held against the curve; zero if nothing was bought
 * @param delay from the first award to the last row, less the time that the client held the rows back
 * @param sqlState of the error that ended it; empty text for none
 * @param offers for each plan of its latest auction
 * @param quotes every bid and refusal
 * @param awards of every attempt, the last attempt's last
 */
public record Receipt(
        String query,
        Terms terms,
        Instant startedAt,
        State state,
        String sqlState,
        boolean ordered,
        Duration planning,
        Duration auction,
        Duration promised,
        Duration delay,
        List<Quote> quotes,
        List<Offers> offers,
        List<Award> awards,
        List<Incident> incidents) {

    public enum State {
        RUNNING,
        FINISHED,
        /** Nothing was bought. */
        REFUSED,
        FAILED,
        /** Cancelled, or left before its last row. */
        CANCELLED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A bid that was taken.
     *
     * @param attempt counted from 1
     * @param at how long after the query's first award it was made
     * @param report empty if the task was not delivered
     */
    public record Award(int attempt, Duration at, Task task, Bid bid, Optional<Report> report) {}

    /** Something that befell an attempt, or was done about it, so long after the query's first award. */
    public record Incident(int attempt, Duration at, Optional<Task> task, Optional<SiteId> site, String what) {}

    /**
     * What a task did.
     *
     * @param at how long after the query's first award the home site heard it
     * @param delay from the task's last input, less the time that its consumers held it back
     */
    public record Report(Duration at, Duration delay, long rows, long bytesSent) {}

    /** How long the tasks computed, along the slowest path through the last attempt. The rest of the delay is exchange. */
    public Duration execution() {
        Map<TaskId, Duration> doneAfter = new HashMap<>();
        for (Award award : awards) {
            Duration inputs = award.task().inputs().stream()
                    .flatMap(input -> input.producers().stream())
                    .map(producer -> doneAfter.getOrDefault(producer, Duration.ZERO))
                    .reduce(Duration.ZERO, Comparators::max);
            doneAfter.put(
                    award.task().id(),
                    inputs.plus(award.report().map(Report::delay).orElse(Duration.ZERO)));
        }
        return awards.isEmpty()
                ? Duration.ZERO
                : Comparators.min(
                        delay,
                        requireNonNull(doneAfter.get(
                                awards.get(awards.size() - 1).task().id())));
    }

    public long bytesShipped() {
        return awards.stream()
                .flatMap(award -> award.report().stream())
                .mapToLong(Report::bytesSent)
                .sum();
    }
}
