/** The market's words: money, the budget curve that a user offers, and the bids that sites answer with. */
@NullMarked
package org.agoradb.core.market;

import org.jspecify.annotations.NullMarked;
