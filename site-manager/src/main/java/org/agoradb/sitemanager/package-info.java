/**
 * Runs the tasks that a site has won.
 *
 * <pre>
 * inputs ─▶ landed in temporary tables ─┐
 *                                       ├─▶ one DuckDB query ─▶ batches ─▶ routes, or the home site
 * scans ──▶ images, or Derby by key ────┘
 * </pre>
 *
 * <p>An <em>assignment</em> is a site's share of one attempt at a query. Its tasks start together, each on a thread of
 * its own, and the first failure stops them all.
 */
@NullMarked
package org.agoradb.sitemanager;

import org.jspecify.annotations.NullMarked;
