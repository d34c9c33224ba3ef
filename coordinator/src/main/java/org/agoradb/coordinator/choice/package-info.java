/**
 * The choice among bids, as pure functions. A <i>lot</i> is a task with the bids for it, and a plan's lots are its
 * <i>offers</i>. A <i>deal</i> takes one bid for each lot. Its <i>surplus</i> is B(delay) − cost, which the choice tries
 * to maximise. The <i>frontier</i> is the deals than which no other is both cheaper and faster; the best deal under any
 * curve is on it.
 */
@NullMarked
package org.agoradb.coordinator.choice;

import org.jspecify.annotations.NullMarked;
