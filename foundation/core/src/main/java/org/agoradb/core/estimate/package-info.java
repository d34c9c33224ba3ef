/**
 * Guesses how many rows each step of a plan gives. The optimizer orders joins by these guesses and bidders price tasks
 * by them, each from the statistics that it has at hand. A column's <em>spread</em> is what is known of its values.
 */
@NullMarked
package org.agoradb.core.estimate;

import org.jspecify.annotations.NullMarked;
