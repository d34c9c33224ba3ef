package org.agoradb.core.estimate;

import java.time.Duration;

/** The way between two sites, as far as it is measured. */
public record LinkQuality(Duration roundTrip, double bytesPerSecond) {
    /** No link is faster than the sites at its ends can pack and unpack rows. */
    public static final LinkQuality NEAR = new LinkQuality(Duration.ZERO, 125e6);

    /** What starting a task and handing on its rows take, on top of the link. */
    private static final double STRIDE_SECONDS = 0.003;

    private static final long NEAR_MILLIS = 10;

    public Duration transfer(double bytes) {
        return roundTrip.dividedBy(2).plus(Effort.delay(bytes / bytesPerSecond));
    }

    /** What one more stride costs, in the bytes that could be sent in that time. */
    public double strideBytes() {
        return (STRIDE_SECONDS + roundTrip.toNanos() / 2e9) * bytesPerSecond;
    }

    /** In steps so coarse that jitter changes no plan. */
    public LinkQuality rounded() {
        long millis = roundTrip.toMillis();
        int slower = Math.getExponent(NEAR.bytesPerSecond / bytesPerSecond) / 2 * 2;
        return new LinkQuality(
                Duration.ofMillis(millis < NEAR_MILLIS ? 0 : Long.highestOneBit(millis)),
                Math.scalb(NEAR.bytesPerSecond, -slower));
    }
}
