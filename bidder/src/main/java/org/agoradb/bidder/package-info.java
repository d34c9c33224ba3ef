/**
 * A site's side of the market.
 *
 * <pre>
 * request ─▶ Estimates (DelayModel + work promised) ─▶ Pricing ─▶ bid, with a ticket
 * award   ─▶ Contracts ─┬─ own tasks ─▶ Workshop ──────┬─▶ Deliveries ─▶ the buyer
 *                       └─ resold ────▶ Subcontracts ──┘
 * </pre>
 *
 * <p>A <i>ticket</i> lets the site know a bid again when it is awarded. A <i>purchase order</i> has none: the site prices
 * it on arrival, and takes, refuses or forwards it. A <i>contractor</i> bids for work that it buys from others.
 */
@NullMarked
package org.agoradb.bidder;

import org.jspecify.annotations.NullMarked;
