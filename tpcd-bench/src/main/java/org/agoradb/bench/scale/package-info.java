/**
 * Federations of thousands of sites on one thread. Each site is made of the classes that a real one is, with the clock,
 * the randomness and the transport passed in. Only rows are missing: tables are empty, and a task ends as it starts.
 */
@NullMarked
package org.agoradb.bench.scale;

import org.jspecify.annotations.NullMarked;
