/**
 * Plans: trees of {@link Operator}s over {@link Expression}s, cut into {@link Task}s.
 *
 * <p>A {@link Column} is defined by exactly one operator and keeps its id wherever it is read, so operators can be
 * reordered without renumbering. A column that an operator reads and that none of its inputs gives belongs to an
 * enclosing query: that is all that correlation is. An <em>exchange</em> carries rows from the tasks that produce them
 * to the tasks that consume them.
 */
@NullMarked
package org.agoradb.core.plan;

import org.jspecify.annotations.NullMarked;
