/**
 * The buyer's side of queries that do not end.
 *
 * <p>A continuous query's <i>steward</i> is the site that owns its target table. It auctions the query to a <i>host</i>, pays that by the hour, and commits the
 * results that come back together with the number of the checkpoint that they lead up to. Whatever fails, it starts a host again from the last committed checkpoint,
 * so each result is stored once. It hears only its present host, which fences any other. A {@code SELECT STREAM} has no steward, and runs at its client's site.
 */
@NullMarked
package org.agoradb.streams.steward;

import org.jspecify.annotations.NullMarked;
