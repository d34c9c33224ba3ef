/**
 * Carries out the statements that change rows or definitions, and keeps a session's transaction.
 *
 * <p>A statement first reads all its source rows into a <em>spool</em>, so it never meets its own writes. It then sends
 * each owner its deletions, and after them its insertions, so keys clash only if they clash in the end.
 */
@NullMarked
package org.agoradb.coordinator.write;

import org.jspecify.annotations.NullMarked;
