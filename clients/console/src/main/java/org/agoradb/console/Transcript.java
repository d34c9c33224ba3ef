package org.agoradb.console;

import java.util.List;
import org.agoradb.core.error.AgoraException;
import org.jspecify.annotations.Nullable;

/**
 * What came of an errand, as the pages read it.
 *
 * @param results of the statements before the one that failed
 * @param rolledBack whether it left a transaction open, which ended with it
 */
record Transcript(List<Result> results, @Nullable Mistake mistake, boolean rolledBack) {
    /**
     * What one statement gave. Values are text, since JavaScript's numbers would round them.
     *
     * @param cut whether there were more rows than these
     * @param changed how many rows it wrote; null for a statement that gives rows
     * @param price the row of {@code SHOW last_query}, if it bought anything
     */
    record Result(
            String sql,
            List<Heading> columns,
            List<List<@Nullable String>> rows,
            boolean cut,
            @Nullable Long changed,
            List<String> warnings,
            List<@Nullable String> price) {
        Result costing(List<@Nullable String> paid) {
            return new Result(sql, columns, rows, cut, changed, warnings, paid);
        }
    }

    record Heading(String name, boolean numeric) {}

    /** {@code line} and {@code column} count from 1 within {@code sql}, and are 0 when unknown. */
    record Mistake(String sqlState, String message, String hint, String sql, int line, int column) {
        static Mistake of(AgoraException failure) {
            return in("", failure);
        }

        static Mistake in(String sql, AgoraException failure) {
            return new Mistake(
                    failure.sqlState(), failure.getMessage(), failure.hint(), sql, failure.line(), failure.column());
        }
    }
}
