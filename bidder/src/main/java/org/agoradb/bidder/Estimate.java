package org.agoradb.bidder;

import java.time.Duration;
import org.agoradb.bidder.pricing.Job;
import org.agoradb.core.estimate.Effort;

/** How long a task would keep this site busy, and the bytes that it would move. */
record Estimate(double seconds, double bytesRead, double bytesSent) {
    private static final double SECONDS_TO_START = 0.004;
    private static final double ROWS_PER_SECOND = 100e6;
    private static final double BYTES_READ_PER_SECOND = 4e9;
    private static final double BYTES_SENT_PER_SECOND = 200e6;

    /** Estimates for wide joins can be astronomical, and delays must still add up without overflow. */
    private static final double MOST_SECONDS = 1e6;

    /** A task shares the cores with those already running, of which there are {@code load} for each core. */
    static Estimate of(Effort effort, double load) {
        double alone = SECONDS_TO_START
                + effort.rowsProcessed() / ROWS_PER_SECOND
                + effort.bytesRead() / BYTES_READ_PER_SECOND
                + effort.bytesSent() / BYTES_SENT_PER_SECOND;
        double seconds = alone * (1 + load);
        return new Estimate(seconds < MOST_SECONDS ? seconds : MOST_SECONDS, effort.bytesRead(), effort.bytesSent());
    }

    Duration delay() {
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    Job.Usage usage() {
        return new Job.Usage(seconds, bytesRead, bytesSent);
    }
}
