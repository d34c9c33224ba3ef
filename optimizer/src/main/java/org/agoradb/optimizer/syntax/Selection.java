package org.agoradb.optimizer.syntax;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A query as written. */
public sealed interface Selection extends Statement {
    /**
     * One {@code SELECT}.
     *
     * @param distinctOn empty unless {@code DISTINCT ON}
     * @param groupingSets empty without {@code GROUP BY}, and one set for a plain one
     */
    record Select(
            boolean distinct,
            List<Expr> distinctOn,
            List<Item> items,
            List<From> from,
            Optional<Expr> where,
            List<List<Expr>> groupingSets,
            Optional<Expr> having,
            Map<String, Over> windows)
            implements Selection {
        public static Select of(Expr item, From from) {
            return new Select(
                    false,
                    List.of(),
                    List.of(new Item(item, Optional.empty())),
                    List.of(from),
                    Optional.empty(),
                    List.of(),
                    Optional.empty(),
                    Map.of());
        }
    }

    record Values(List<List<Expr>> rows) implements Selection {}

    /** A run of one set operator, taken from the left. */
    record Combination(Connective connective, boolean all, List<Selection> operands, Place place)
            implements Selection {}

    record Scoped(List<Named> definitions, Selection body) implements Selection {}

    record Ordered(Selection body, List<Order> order, Optional<Expr> offset, Optional<Expr> limit, boolean withTies)
            implements Selection {}

    enum Connective {
        UNION,
        INTERSECT,
        EXCEPT
    }

    record Item(Expr value, Optional<String> alias) {}

    record Order(Expr value, boolean descending, boolean nullsFirst) {}

    /** An item of {@code WITH}. */
    record Named(String name, List<String> columns, boolean recursive, Selection query, Place place) {}
}
