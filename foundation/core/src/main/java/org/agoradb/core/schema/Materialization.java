package org.agoradb.core.schema;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.time.Timestamp;

/**
 * What makes a table a materialized view.
 *
 * @param plan its query, kept as a view's is
 * @param dependencies the tables and views that the query names
 * @param refresh how often its owner refreshes it; empty if that is done by hand
 * @param asOf the snapshot at which its rows were computed
 */
public record Materialization(Operator plan, Set<TableId> dependencies, Optional<Duration> refresh, Timestamp asOf) {}
