package org.agoradb.optimizer.syntax;

import java.util.List;
import java.util.Optional;

/** An item of {@code FROM}. */
public sealed interface From {
    record Table(Expr.Name name) implements From {}

    /** {@code FOR SYSTEM_TIME AS OF}. */
    record Dated(Table table, Expr time) implements From {}

    record Derived(Selection query, boolean lateral) implements From {}

    record Generated(Expr.Invocation function) implements From {}

    record Aliased(From item, String name, List<String> columns, Place place) implements From {}

    /** A cross join is an inner one with no condition. */
    record Joined(
            Side preserved, From left, From right, boolean natural, List<String> using, Optional<Expr> on, Place place)
            implements From {}

    /** Whose rows a join keeps when they have no match. */
    enum Side {
        NEITHER,
        LEFT,
        RIGHT,
        BOTH
    }
}
