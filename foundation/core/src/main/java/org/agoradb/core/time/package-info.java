/**
 * Time that orders commits without synchronised clocks.
 *
 * <p>A {@link org.agoradb.core.time.Timestamp} is a reading of some site's {@link org.agoradb.core.time.HybridClock}.
 * A <em>snapshot</em> is a timestamp at which a statement reads: it sees the commits at or below it.
 */
@NullMarked
package org.agoradb.core.time;

import org.jspecify.annotations.NullMarked;
