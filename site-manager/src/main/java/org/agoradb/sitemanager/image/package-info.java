/**
 * Columnar copies of a site's fragments, for DuckDB to scan.
 *
 * <p>An <em>image</em> holds every version of a fragment's rows, each with the times at which it was <em>born</em> and
 * <em>died</em>, so one image serves every snapshot. It follows the change feed, in the background and whenever a scan
 * finds it behind. It has <em>applied</em> all commits up to some time, which is stored with it in one transaction.
 */
@NullMarked
package org.agoradb.sitemanager.image;

import org.jspecify.annotations.NullMarked;
