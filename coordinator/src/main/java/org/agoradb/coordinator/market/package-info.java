/**
 * Buying a query. The {@code Auctioneer} gathers quotes for its plans on the user's <i>terms</i>, or guesses them for a
 * purchase order, and the best deal becomes the <i>purchase</i>. Each <i>attempt</i> awards a purchase and watches its
 * contracts. The {@code Buyer} makes attempts until one gives rows; the <i>run</i> hands those over, and leaves a
 * <i>receipt</i> for the books.
 */
@NullMarked
package org.agoradb.coordinator.market;

import org.jspecify.annotations.NullMarked;
