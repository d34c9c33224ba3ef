/**
 * The choice among bids, as pure functions. A <i>lot</i> is a task with the bids for it, and a plan's lots are its
 * <i>offers</i>. A <i>deal</i> takes one bid for each lot. Its <i>surplus</i> is B(delay) − cost, which the choice tries
 * to maximise.
 */
@NullMarked
package org.agoradb.coordinator.choice;

import org.jspecify.annotations.NullMarked;
