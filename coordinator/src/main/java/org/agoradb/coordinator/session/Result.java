package org.agoradb.coordinator.session;

import java.util.Arrays;
import java.util.List;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Column;
import org.jspecify.annotations.Nullable;

/** What a statement gives. */
sealed interface Result {
    Result NOTHING = new Count(0);

    record Count(long changed) implements Result {}

    record Table(List<Column> columns, Rows rows, List<AgoraException> warnings) implements Result {
        Table(List<Column> columns, Rows rows) {
            this(columns, rows, List.of());
        }

        Table warning(List<AgoraException> given) {
            return new Table(columns, rows, given);
        }

        static Table of(List<Column> columns, List<List<@Nullable Object>> known) {
            return new Table(columns, Rows.of(known));
        }
    }

    static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }
}
