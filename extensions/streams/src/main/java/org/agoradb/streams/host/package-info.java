/**
 * Runs queries that do not end, at the site that hosts them.
 *
 * <pre>
 * logs --&gt; Merge --&gt; Clock --&gt; Feeder ==&gt; a Flink job ==&gt; Run --&gt; a client, or the query's steward
 * tables ----&gt; TableFeed -------^
 * </pre>
 *
 * <p>A <i>run</i> is one query on one Flink job, from one checkpoint. The job is connected to the site by two sockets, and lives only as long as they do.
 */
@NullMarked
package org.agoradb.streams.host;

import org.jspecify.annotations.NullMarked;
