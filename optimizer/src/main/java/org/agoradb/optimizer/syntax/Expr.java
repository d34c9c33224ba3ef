package org.agoradb.optimizer.syntax;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** An expression as written. */
public sealed interface Expr {
    Place place();

    /** A name with any qualifiers: a column's here, a table's elsewhere. */
    record Name(List<String> parts, Place place) implements Expr {
        public String last() {
            return parts.get(parts.size() - 1);
        }

        public List<String> qualifier() {
            return parts.subList(0, parts.size() - 1);
        }

        @Override
        public String toString() {
            return String.join(".", parts);
        }
    }

    record Star(List<String> qualifier, Place place) implements Expr {}

    record Constant(@Nullable Object value, Place place) implements Expr {}

    /** Counted from 0. */
    record Parameter(int index, Place place) implements Expr {}

    record Default(Place place) implements Expr {}

    /** An operator, by its symbol or its words in lower case. */
    record Operation(String operator, List<Expr> operands, Place place) implements Expr {
        public Operation(String operator, Place place, Expr... operands) {
            this(operator, List.of(operands), place);
        }
    }

    record Invocation(Optional<String> schema, String name, List<Expr> arguments, Modifiers modifiers, Place place)
            implements Expr {
        public Invocation(String name, List<Expr> arguments, Place place) {
            this(Optional.empty(), name, arguments, Modifiers.NONE, place);
        }
    }

    /** What only an aggregate or a window function may have. */
    record Modifiers(
            boolean distinct,
            List<Selection.Order> order,
            boolean withinGroup,
            Optional<Expr> filter,
            Optional<Over> over) {
        public static final Modifiers NONE = new Modifiers(false, List.of(), false, Optional.empty(), Optional.empty());
    }

    record Cast(Expr operand, SqlType type, Place place) implements Expr {}

    /** With a subject, each of {@code whens} is a value to compare it with; without, a condition. */
    record Case(Optional<Expr> subject, List<Expr> whens, List<Expr> thens, Expr otherwise, Place place)
            implements Expr {}

    record Row(List<Expr> fields, Place place) implements Expr {}

    record Scalar(Selection query, Place place) implements Expr {}

    record Exists(Selection query, Place place) implements Expr {}

    /** {@code operand <comparison> ANY (query)}, or {@code ALL}. */
    record Quantified(Expr operand, String comparison, boolean all, Selection query, Place place) implements Expr {}
}
