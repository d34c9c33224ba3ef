/**
 * A statement as it was written, before any name is looked up: a {@link Statement} holds {@link Selection}s, which
 * read {@link From} items and compute {@link Expr}s. Shorthand, such as {@code BETWEEN} and {@code ROLLUP}, is already
 * spelled out.
 */
@NullMarked
package org.agoradb.optimizer.syntax;

import org.jspecify.annotations.NullMarked;
