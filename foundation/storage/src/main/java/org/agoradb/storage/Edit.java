package org.agoradb.storage;

import java.util.List;
import org.agoradb.core.id.FragmentId;
import org.jspecify.annotations.Nullable;

/**
 * Deletions from one fragment, by row id, then insertions. An update is both.
 *
 * @param tableVersion the version of the table's definition for which the values were made
 * @param epoch the fragment's, which says who else was sent this edit
 * @param firstRow the id reserved for the first insertion, so that all holders agree; else {@link #ANY_ROW}
 * @param insertions each row's values in column order, already of their columns' types
 */
public record Edit(
        FragmentId fragment,
        long tableVersion,
        long epoch,
        long firstRow,
        List<Long> deletions,
        List<List<@Nullable Object>> insertions) {
    public static final long ANY_ROW = 0;
}
