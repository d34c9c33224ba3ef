package org.agoradb.core.command;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.StridedPlan;

/**
 * A query, with rival plans for sites to bid on. No task number is in two of them.
 *
 * @param columns the result's names and types
 * @param pushed joins and aggregates run beside the data
 * @param gathered holders only filter and project, and one task that can run anywhere does the rest; planned when asked
 *     for, and empty when it would be the same plan
 * @param viaView a materialized view stands in for part of it; planned when asked for, and empty when none can
 * @param without plans the query anew, as if these fragments were empty
 * @param unions for each table that it reads only as a part of a union of sources, the first table of that union
 */
public record Query(
        List<Column> columns,
        StridedPlan pushed,
        Supplier<Optional<StridedPlan>> gathered,
        Supplier<Optional<StridedPlan>> viaView,
        Function<Set<FragmentId>, Query> without,
        Map<TableId, TableId> unions)
        implements Command, RowSource {}
