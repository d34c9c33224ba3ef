/** Checks {@code CREATE}, {@code ALTER} and {@code DROP} against the catalog, and makes the definitions that they ask for. */
@NullMarked
package org.agoradb.optimizer.define;

import org.jspecify.annotations.NullMarked;
