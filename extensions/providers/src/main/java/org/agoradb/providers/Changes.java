package org.agoradb.providers;

import java.util.Map;
import java.util.Optional;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;

/** Tells whether a source's table is still as it was imported. Columns that have been added since do no harm. */
public final class Changes {
    private Changes() {}

    /** {@code now} has no column if the table is gone. */
    public static void require(String source, TableDefinition table, Map<String, SqlType> now) {
        between(table, now).ifPresent(change -> {
            throw error(source, table, change);
        });
    }

    public static Optional<String> between(TableDefinition table, Map<String, SqlType> now) {
        if (now.isEmpty()) {
            return Optional.of("the table is gone, or may no longer be read");
        }
        return table.columns().stream()
                .filter(column -> !column.type().equals(now.get(column.name())))
                .findFirst()
                .map(column -> "column \"" + column.name() + "\" "
                        + (now.containsKey(column.name())
                                ? "was " + column.type() + " and is " + now.get(column.name())
                                : "is gone"));
    }

    public static AgoraException error(String source, TableDefinition table, String change) {
        return Problem.SOURCE_CHANGED
                .with(source, table.name().name(), change)
                .hint("Drop the table, and import it again.");
    }
}
