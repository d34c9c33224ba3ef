package org.agoradb.core.type;

import java.math.BigInteger;

/** A span of time. Months and days are kept apart from the clock, since their lengths vary. */
public record Interval(int months, int days, long micros) {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    public static final int DAYS_PER_MONTH = 30;

    /** What comparisons go by: a month counts as 30 days and a day as 24 hours. */
    public BigInteger nominalMicros() {
        return BigInteger.valueOf((long) months * DAYS_PER_MONTH + days)
                .multiply(BigInteger.valueOf(MICROS_PER_DAY))
                .add(BigInteger.valueOf(micros));
    }

    @Override
    public String toString() {
        return IntervalText.format(this);
    }
}
