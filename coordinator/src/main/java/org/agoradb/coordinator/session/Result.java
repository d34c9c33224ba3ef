package org.agoradb.coordinator.session;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.core.plan.Column;
import org.jspecify.annotations.Nullable;

/** What a statement gives. */
sealed interface Result {
    Result NOTHING = new Count(0);

    record Count(long changed) implements Result {}

    record Table(List<Column> columns, Rows rows) implements Result {
        static Table of(List<Column> columns, List<List<@Nullable Object>> known) {
            Iterator<List<@Nullable Object>> remaining = known.iterator();
            return new Table(columns, new Rows() {
                @Override
                public @Nullable List<@Nullable Object> next() {
                    return remaining.hasNext() ? remaining.next() : null;
                }

                @Override
                public void close() {}
            });
        }
    }

    static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }
}
