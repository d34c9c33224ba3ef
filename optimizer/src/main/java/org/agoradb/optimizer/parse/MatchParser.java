package org.agoradb.optimizer.parse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.agoradb.core.error.Problem;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;
import org.agoradb.optimizer.syntax.From.Term;
import org.agoradb.optimizer.syntax.Place;
import org.agoradb.optimizer.syntax.Selection;

/** Reads {@code MATCH_RECOGNIZE}. */
record MatchParser(Tokens tokens, ExpressionParser expressions) {
    From after(From input) {
        Place place = tokens.place();
        tokens.expect("match_recognize");
        return tokens.parenthesized(() -> clauses(input, place));
    }

    private From clauses(From input, Place place) {
        List<Expr> partition = tokens.after(() -> tokens.list(expressions::expression), "partition", "by")
                .orElse(List.of());
        if (!tokens.at("order")) {
            tokens.expect("order", "by");
        }
        List<Selection.Order> order = QueryParser.order(tokens);
        List<Selection.Item> measures =
                tokens.after(() -> tokens.list(this::measure), "measures").orElse(List.of());
        if (tokens.at("all", "rows")) {
            throw tokens.unsupported("ALL ROWS PER MATCH");
        }
        tokens.accept("one", "row", "per", "match");
        boolean overlapping = tokens.accept("after", "match", "skip") && overlaps();
        tokens.expect("pattern");
        Term pattern = tokens.parenthesized(this::choice);
        Optional<Expr> within = tokens.after(expressions::expression, "within");
        if (tokens.at("subset")) {
            throw tokens.unsupported("SUBSET");
        }
        Map<Expr.Name, Expr> definitions = new LinkedHashMap<>();
        for (boolean more = tokens.accept("define"); more; more = tokens.accept(",")) {
            Expr.Name variable = tokens.simpleName();
            tokens.expect("as");
            definitions.put(variable, expressions.expression());
        }
        return new From.Matched(input, partition, order, measures, overlapping, pattern, within, definitions, place);
    }

    private Selection.Item measure() {
        Expr value = expressions.expression();
        tokens.expect("as");
        return new Selection.Item(value, Optional.of(tokens.label()));
    }

    private boolean overlaps() {
        if (tokens.accept("to", "next", "row")) {
            return true;
        } else if (tokens.at("to")) {
            throw tokens.unsupported("skipping to a variable").hint("Skip PAST LAST ROW or TO NEXT ROW.");
        }
        tokens.expect("past", "last", "row");
        return false;
    }

    private Term choice() {
        List<Term> options = new ArrayList<>();
        do {
            List<Term> parts = new ArrayList<>();
            do {
                parts.add(repeated(
                        tokens.at("(") ? tokens.parenthesized(this::choice) : new Term.Variable(tokens.name())));
            } while (tokens.at("(") || tokens.atName());
            options.add(new Term.Sequence(parts));
        } while (tokens.accept("|"));
        return new Term.Choice(options);
    }

    private Term repeated(Term body) {
        if (tokens.accept("*")) {
            return repeated(body, 0, OptionalInt.empty());
        } else if (tokens.accept("+")) {
            return repeated(body, 1, OptionalInt.empty());
        } else if (tokens.accept("?")) {
            return repeated(body, 0, OptionalInt.of(1));
        } else if (!tokens.accept("{")) {
            return body;
        }
        int least = tokens.at(",") ? 0 : tokens.integer();
        OptionalInt most = !tokens.accept(",")
                ? OptionalInt.of(least)
                : tokens.at("}") ? OptionalInt.empty() : OptionalInt.of(tokens.integer());
        if (most.orElse(least) < least) {
            throw tokens.place().mark(Problem.SYNTAX.with("a quantifier's bounds must not fall"));
        }
        tokens.expect("}");
        return repeated(body, least, most);
    }

    private Term repeated(Term body, int least, OptionalInt most) {
        return new Term.Repeated(body, least, most, !tokens.accept("?"));
    }
}
