package org.agoradb.catalog;

import com.google.common.collect.Comparators;
import java.time.Duration;
import org.agoradb.core.time.Timestamp;

/**
 * How current a site's rows of some fragments are, taking the worst of them.
 *
 * @param age how long ago, in monotonic time, they were known to hold every acknowledged commit
 * @param completeTo the latest snapshot that they serve without asking an owner
 */
public record Standing(Duration age, Timestamp completeTo) {
    /** Of an owner, or of a copy that takes part in every commit. */
    public static final Standing CURRENT = new Standing(Duration.ZERO, Timestamp.END);

    /** The age of a copy that has not heard from its owner since its site started. */
    static final Duration UNKNOWN_AGE = Duration.ofDays(36_500);

    public boolean lags() {
        return !completeTo.equals(Timestamp.END);
    }

    Standing worse(Standing other) {
        return new Standing(Comparators.max(age, other.age), Comparators.min(completeTo, other.completeTo));
    }
}
