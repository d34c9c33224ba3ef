package org.agoradb.coordinator.write;

import java.util.List;
import org.agoradb.core.plan.Column;

/**
 * What a statement that writes has to show.
 *
 * @param columns those of its {@code RETURNING} clause; empty if it has none
 */
public record Written(long count, List<Column> columns, Rows rows) {
    static Written count(long count) {
        return new Written(count, List.of(), Rows.of(List.of()));
    }
}
