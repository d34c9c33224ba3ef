/**
 * Chooses the order of joins as Selinger did: a dynamic programme over the graph of
 * tables and conditions finds the tree, bushy or not, that makes and ships the fewest rows. A graph too
 * large for that is solved a block at a time, each block becoming one table of the next. {@code MarketOrder} lets bids overrule it.
 */
@NullMarked
package org.agoradb.optimizer.order;

import org.jspecify.annotations.NullMarked;
