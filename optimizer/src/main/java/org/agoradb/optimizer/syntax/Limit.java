package org.agoradb.optimizer.syntax;

import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;

/** The most that a statement may hold. Each is far above real use, and keeps planning quick and its recursion shallow. */
public enum Limit {
    LENGTH(64 << 20, "characters"),
    NESTING(200, "levels of nesting"),
    PARAMETERS(1_000_000, "parameters"),
    LIST(100_000, "values in a list"),
    COLUMNS(1600, "columns in a row"),
    JOINED(128, "tables in one FROM clause"),
    COMBINED(1000, "queries in one set operation"),
    GROUPING_SETS(4096, "grouping sets"),
    FRAGMENTS(1024, "fragments"),
    HOPS(3600, "slides in a hopping window"),
    PATTERN(1000, "steps in a pattern, with its counts spelled out"),
    PLAN_DEPTH(600, "levels in its plan"),
    PLAN_SIZE(4_000_000, "terms, with its views and shorthand spelled out");

    private final int most;
    private final String unit;

    Limit(int most, String unit) {
        this.most = most;
        this.unit = unit;
    }

    public void check(double count) {
        if (count > most) {
            throw exceeded();
        }
    }

    public AgoraException exceeded() {
        return Problem.PAST_LIMIT.with("a statement may have at most " + most + " " + unit);
    }
}
