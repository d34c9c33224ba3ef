/**
 * Turns a plan into one that gives the same rows with less work. Each rewrite is a class named for what it does, and
 * no answer depends on any of them. A rewrite may reorder an operator's columns or add to them, since columns are read
 * by identity.
 */
@NullMarked
package org.agoradb.optimizer.rewrite;

import org.jspecify.annotations.NullMarked;
