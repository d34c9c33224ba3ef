package org.agoradb.optimizer.syntax;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.plan.Frame;

/** A window, perhaps building on a named one. */
public record Over(Optional<String> base, List<Expr> partition, List<Selection.Order> order, Optional<Extent> extent) {
    /** A frame, whose offsets are still expressions. */
    public record Extent(Frame.Unit unit, Bound start, Bound end, Frame.Exclusion exclusion) {}

    public record Bound(Frame.Edge edge, Optional<Expr> offset) {}
}
