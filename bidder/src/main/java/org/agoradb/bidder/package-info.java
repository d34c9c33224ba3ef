/**
 * A site's side of the auction. It <i>estimates</i> each task from its own statistics and load, prices it by its
 * owner's policy, and bids. A bid carries a <i>ticket</i>, by which the site knows it again when it is awarded. The
 * <i>workshop</i> then runs the task, and its <i>deliveries</i> go to the home site.
 */
@NullMarked
package org.agoradb.bidder;

import org.jspecify.annotations.NullMarked;
