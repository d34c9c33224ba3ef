package org.agoradb.coordinator.market;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Quote;
import org.agoradb.core.plan.Task;

/**
 * What was bought for one query, and what came of it. A statement that writes may run several queries.
 *
 * @param promised the delay that was held against the curve; zero if nothing was bought
 * @param delay from the first award to the last row, less the time that the client held the rows back
 * @param quotes every bid and refusal
 * @param awards of every attempt, the last attempt's last
 */
public record Receipt(
        String query,
        Terms terms,
        Instant startedAt,
        State state,
        boolean ordered,
        Duration promised,
        Duration delay,
        List<Quote> quotes,
        List<Award> awards) {

    public enum State {
        FINISHED,
        /** Nothing was bought. */
        REFUSED,
        FAILED,
        /** Cancelled, or left before its last row. */
        CANCELLED
    }

    /**
     * A bid that was taken.
     *
     * @param attempt counted from 1
     * @param report empty if the task was not delivered
     */
    public record Award(int attempt, Task task, Bid bid, Optional<Report> report) {}

    /** {@code delay} counts from the task's last input, less the time that its consumers held it back. */
    public record Report(Duration delay, long rows, long bytesSent) {}

    public long bytesShipped() {
        return awards.stream()
                .flatMap(award -> award.report().stream())
                .mapToLong(Report::bytesSent)
                .sum();
    }
}
