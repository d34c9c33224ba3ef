package org.agoradb.core.plan;

import java.util.Optional;
import org.agoradb.core.plan.Expression.Literal;

/** The rows around the current one that a window function sees. */
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    public static final Frame DEFAULT = new Frame(
            Unit.RANGE,
            new Bound(Edge.UNBOUNDED_PRECEDING, Optional.empty()),
            new Bound(Edge.CURRENT_ROW, Optional.empty()),
            Exclusion.NO_OTHERS);

    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** In the order of the rows that they name. */
    public enum Edge {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    public record Bound(Edge edge, Optional<Literal> offset) {}
}
