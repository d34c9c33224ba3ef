package org.agoradb.optimizer.syntax;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** An item of {@code FROM}. */
public sealed interface From {
    record Table(Expr.Name name) implements From {}

    /** {@code FOR SYSTEM_TIME AS OF}. */
    record Dated(Table table, Expr time) implements From {}

    record Derived(Selection query, boolean lateral) implements From {}

    record Generated(Expr.Invocation function) implements From {}

    /** {@code TABLE(LATE(TABLE name))}. */
    record Late(Expr.Name name) implements From {}

    /**
     * {@code TABLE(TUMBLE(...))} and its like.
     *
     * @param arguments those after the time column's {@code DESCRIPTOR}
     */
    record Windowed(
            WindowKind kind, From input, List<Expr.Name> partition, Expr.Name time, List<Expr> arguments, Place place)
            implements From {}

    enum WindowKind {
        TUMBLE,
        HOP,
        SESSION,
        COUNTED,
        BREAK
    }

    /** {@code MATCH_RECOGNIZE}. */
    record Matched(
            From input,
            List<Expr> partition,
            List<Selection.Order> order,
            List<Selection.Item> measures,
            boolean overlapping,
            Term pattern,
            Optional<Expr> within,
            Map<Expr.Name, Expr> definitions,
            Place place)
            implements From {}

    /** A part of a row pattern. */
    sealed interface Term {
        record Variable(String name) implements Term {}

        record Sequence(List<Term> parts) implements Term {}

        record Choice(List<Term> options) implements Term {}

        record Repeated(Term body, int least, OptionalInt most, boolean greedy) implements Term {}
    }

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
