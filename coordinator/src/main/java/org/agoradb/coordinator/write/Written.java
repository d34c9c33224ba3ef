package org.agoradb.coordinator.write;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.agoradb.core.plan.Column;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;

/**
 * What a statement that writes has to show.
 *
 * @param columns those of its {@code RETURNING} clause; empty if it has none
 */
public record Written(long count, List<Column> columns, Rows rows) {
    /** What a promoted copy lacks. */
    static Written loss(Timestamp completeTo) {
        Instant time = Micros.toInstant(completeTo.micros());
        String lacks = "whatever its former owner committed after " + ValueText.format(time);
        return new Written(
                0,
                List.of(new Column(1, "complete_to", SqlType.TIMESTAMPTZ), new Column(2, "lacks", SqlType.TEXT)),
                Rows.of(List.of(Arrays.asList(time, lacks))));
    }

    static Written count(long count) {
        return new Written(count, List.of(), Rows.of(List.of()));
    }
}
