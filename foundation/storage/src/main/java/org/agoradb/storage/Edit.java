package org.agoradb.storage;

import java.util.List;
import org.agoradb.core.id.FragmentId;
import org.jspecify.annotations.Nullable;

/**
 * Deletions from one fragment, by row id, then insertions. An update is both.
 *
 * @param tableVersion the version of the table's definition for which the values were made
 * @param insertions each row's values in column order, already of their columns' types
 */
public record Edit(
        FragmentId fragment, long tableVersion, List<Long> deletions, List<List<@Nullable Object>> insertions) {}
