package org.agoradb.storage;

import org.agoradb.core.time.Timestamp;

/**
 * A transaction's mark on the versions that it writes at this site. It is a reading of the site's clock, except that
 * versions which arrive already committed bear their commit's time, negated.
 */
public record Stamp(long value) {
    static Stamp committedAt(Timestamp commit) {
        return new Stamp(-commit.micros());
    }

    boolean tellsItsCommit() {
        return value < 0;
    }
}
