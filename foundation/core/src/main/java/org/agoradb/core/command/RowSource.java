package org.agoradb.core.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are known already, or that a query will give. */
public sealed interface RowSource permits Query, RowSource.Known {
    record Known(List<List<@Nullable Object>> rows) implements RowSource {}
}
