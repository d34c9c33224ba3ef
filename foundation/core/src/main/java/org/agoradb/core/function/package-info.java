/**
 * PostgreSQL's functions over Java values. The optimizer folds constants with them, and a site's executor calls the
 * same code wherever its engine would answer differently, so an answer never depends on where it was computed.
 */
@NullMarked
package org.agoradb.core.function;

import org.jspecify.annotations.NullMarked;
