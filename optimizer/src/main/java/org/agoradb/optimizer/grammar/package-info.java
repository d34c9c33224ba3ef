/** Calcite's grammar, generated into this package with a few productions handed over to a {@code Dialect}. */
@NullMarked
package org.agoradb.optimizer.grammar;

import org.jspecify.annotations.NullMarked;
