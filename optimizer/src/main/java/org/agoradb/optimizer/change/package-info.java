/**
 * Turns {@code INSERT}, {@code UPDATE} and {@code DELETE} into a query that gives each affected row: where its old
 * version is, its new values, and what to return. Since that query reads one snapshot, a statement never sees its own
 * writes. The <em>target</em> is the table being changed.
 */
@NullMarked
package org.agoradb.optimizer.change;

import org.jspecify.annotations.NullMarked;
