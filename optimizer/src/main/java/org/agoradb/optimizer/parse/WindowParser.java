package org.agoradb.optimizer.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;
import org.agoradb.optimizer.syntax.Place;

/** Reads the functions that {@code FROM TABLE(...)} takes. */
record WindowParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
    From window() {
        tokens.expect("table");
        return tokens.parenthesized(() -> {
            Place place = tokens.place();
            if (tokens.accept("late")) {
                return tokens.parenthesized(() -> {
                    tokens.accept("table");
                    return new From.Late(tokens.qualifiedName());
                });
            }
            for (From.WindowKind kind : From.WindowKind.values()) {
                if (tokens.accept(kind.name())) {
                    return tokens.parenthesized(() -> arguments(kind, place));
                }
            }
            throw tokens.unsupported("TABLE(" + tokens.word().toUpperCase(Locale.ROOT) + ")")
                    .hint("There are TUMBLE, HOP, SESSION, COUNTED, BREAK and LATE.");
        });
    }

    private From arguments(From.WindowKind kind, Place place) {
        tokens.accept("table");
        From input = queries.atParenthesizedQuery()
                ? new From.Derived(tokens.parenthesized(queries::query), false)
                : new From.Table(tokens.qualifiedName());
        List<Expr.Name> partition =
                tokens.after(this::partition, "partition", "by").orElse(List.of());
        tokens.expect(",");
        Expr.Name time = descriptor();
        tokens.expect(",");
        List<Expr> arguments =
                kind == From.WindowKind.BREAK ? List.of(descriptor()) : tokens.list(expressions::expression);
        return new From.Windowed(kind, input, partition, time, arguments, place);
    }

    private List<Expr.Name> partition() {
        if (tokens.at("(")) {
            return tokens.optionalList(tokens::simpleName);
        }
        List<Expr.Name> columns = new ArrayList<>(List.of(tokens.simpleName()));
        while (!tokens.at(",", "descriptor", "(") && tokens.accept(",")) {
            columns.add(tokens.simpleName());
        }
        return columns;
    }

    private Expr.Name descriptor() {
        tokens.expect("descriptor");
        return tokens.parenthesized(tokens::qualifiedName);
    }
}
