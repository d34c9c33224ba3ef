/**
 * A site's double-entry books.
 *
 * <p>An <i>entry</i> moves credits from one <i>account</i> to another, so a site's balances always sum to zero. Entries
 * reach the disk in <i>batches</i>, and the oldest batches are <i>folded</i> into <i>totals</i>. A payment to another
 * site is numbered, and is <i>remitted</i> to it once it is on disk here. The payee enters each number once, so both
 * books come to agree whichever site crashes.
 */
@NullMarked
package org.agoradb.ledger;

import org.jspecify.annotations.NullMarked;
