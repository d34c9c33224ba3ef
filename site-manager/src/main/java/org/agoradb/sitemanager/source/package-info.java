/**
 * How a task reads foreign tables. The {@link org.agoradb.sitemanager.source.Fetcher} hands each source the largest parts
 * of the plan that it can compute, lands their rows in the task's workspace, and leaves the rest to DuckDB.
 */
@NullMarked
package org.agoradb.sitemanager.source;

import org.jspecify.annotations.NullMarked;
