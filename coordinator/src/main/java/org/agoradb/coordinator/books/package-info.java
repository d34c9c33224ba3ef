/**
 * The money of queries at their home site. Each receipt gives a <i>bill</i>: what each winner is paid and what the user
 * is charged. The <i>cashier</i> posts it to the ledger, and keeps a short <i>history</i> of queries and their bids.
 */
@NullMarked
package org.agoradb.coordinator.books;

import org.jspecify.annotations.NullMarked;
