/**
 * Judges a running query. Nothing here does any I/O.
 *
 * <pre>
 * a Monitor for each task ──▶ Standing ──▶ Forecast ──▶ Violation of the Goals ──▶ the Rules that are due
 * </pre>
 *
 * <p>A query's <em>coverage</em> is the share of its fragments that its answer takes in.
 */
@NullMarked
package org.agoradb.coordinator.quality;

import org.jspecify.annotations.NullMarked;
