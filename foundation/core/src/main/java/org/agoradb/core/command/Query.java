package org.agoradb.core.command;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.StridedPlan;

/**
 * A query, with two plans for sites to bid on. No task number is in both.
 *
 * @param columns the result's names and types
 * @param pushed joins and aggregates run beside the data
 * @param gathered holders only filter and project, and one task that can run anywhere does the rest; planned when asked
 *     for, and empty when it would be the same plan
 */
public record Query(List<Column> columns, StridedPlan pushed, Supplier<Optional<StridedPlan>> gathered)
        implements Command, RowSource {}
