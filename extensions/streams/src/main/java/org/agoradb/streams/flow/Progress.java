package org.agoradb.streams.flow;

import com.google.common.math.LongMath;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * How a column's values move on with event time. Each function rises or stays level, and is in microseconds.
 *
 * @param origin equal for the columns of a row that go by the same event
 * @param least from the watermark to the least value that is yet to come
 * @param lowest from an event's time to the least value that it can give, and likewise {@code highest}
 */
record Progress(Object origin, LongUnaryOperator least, LongUnaryOperator lowest, LongUnaryOperator highest) {
    /** Thousands of years on either side of any event. */
    private static final long FIRST = -200_000_000_000_000_000L;

    private static final long LAST = 2_000_000_000_000_000_000L;

    static Progress ofEvents(Object origin) {
        return new Progress(origin, time -> time, time -> time, time -> time);
    }

    /** The first time from which a rising function is at least some value. */
    static long firstReaching(LongUnaryOperator function, long value) {
        long low = FIRST;
        long high = LAST;
        while (low < high) {
            long middle = LongMath.mean(low, high);
            if (function.applyAsLong(middle) >= value) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    long least(long watermark, boolean flush) {
        return flush ? Long.MAX_VALUE : least.applyAsLong(watermark);
    }

    /** The first event time that gives only greater values than any event up to {@code time} did. */
    long beyond(long time) {
        return firstReaching(lowest, highest.applyAsLong(time) + 1);
    }

    /** That of a rising function of the column. Times beyond any event's are left as they are. */
    Progress through(LongUnaryOperator function) {
        LongUnaryOperator guarded = time -> time < FIRST || time > LAST ? time : function.applyAsLong(time);
        return new Progress(origin, least.andThen(guarded), lowest.andThen(guarded), highest.andThen(guarded));
    }

    /** That of the column less anything from nothing to {@code most}. */
    Progress lessUpTo(long most) {
        Progress earliest = through(time -> time - most);
        return new Progress(origin, earliest.least, earliest.lowest, highest);
    }

    Progress withLeast(LongUnaryOperator other) {
        return new Progress(origin, other, lowest, highest);
    }

    /** That of this column's values and another's together. */
    Progress or(Progress other) {
        return new Progress(
                List.of(origin, other.origin),
                time -> Math.min(least.applyAsLong(time), other.least.applyAsLong(time)),
                time -> Math.min(lowest.applyAsLong(time), other.lowest.applyAsLong(time)),
                time -> Math.max(highest.applyAsLong(time), other.highest.applyAsLong(time)));
    }
}
