package org.agoradb.optimizer.parse;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.parse.ExpressionParser.Level;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Place;

/** Reads what tests the expression before it: {@code IS}, comparisons, {@code BETWEEN}, {@code IN} and patterns. */
final class PredicateParser {
    private final Tokens tokens;
    private final ExpressionParser expressions;

    PredicateParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    Expr test(Expr left, Level level) {
        Place place = tokens.place();
        if (level == Level.IS) {
            return is(left, place);
        } else if (level == Level.COMPARISON) {
            return comparison(left, place);
        }
        return negated(tokens.accept("not"), place, membership(left, place));
    }

    private static Expr negated(boolean negated, Place place, Expr test) {
        return negated ? new Expr.Operation("not", place, test) : test;
    }

    private Expr is(Expr left, Place place) {
        String word = tokens.next().image.toLowerCase(Locale.ROOT);
        boolean negated = word.equals("notnull") || (word.equals("is") && tokens.accept("not"));
        if (!word.equals("is") || tokens.acceptAny("null", "unknown")) {
            // A row IS NOT NULL when none of its fields is null, which is not the opposite of all being so.
            List<Expr> fields = left instanceof Expr.Row row ? row.fields() : List.of(left);
            List<Expr> tests = fields.stream()
                    .map(field -> negated(negated, place, new Expr.Operation("is null", place, field)))
                    .toList();
            return new Expr.Operation("and", tests, place);
        } else if (tokens.accept("distinct", "from")) {
            return negated(
                    !negated,
                    place,
                    new Expr.Operation("is not distinct from", place, left, expressions.above(Level.IS)));
        }
        boolean truth = tokens.at("true");
        tokens.expect(truth ? "true" : "false");
        return negated(
                negated,
                place,
                new Expr.Operation("is not distinct from", place, left, new Expr.Constant(truth, place)));
    }

    private Expr comparison(Expr left, Place place) {
        String operator = tokens.next().image.replace("!=", "<>");
        boolean all = tokens.at("all");
        if (!tokens.acceptAny("all", "any", "some")) {
            return new Expr.Operation(operator, place, left, expressions.above(Level.COMPARISON));
        } else if (tokens.accept("(", "array", "[")) {
            List<Expr> tests = tokens.list(() -> new Expr.Operation(operator, place, left, expressions.expression()));
            tokens.expect("]", ")");
            return new Expr.Operation(all ? "and" : "or", tests, place);
        }
        return new Expr.Quantified(
                left,
                operator,
                all,
                tokens.parenthesized(() -> Nodes.query(tokens.calcite(QueryParser::queryOrValue))),
                place);
    }

    private Expr membership(Expr left, Place place) {
        if (tokens.accept("in")) {
            List<Expr> values = expressions.parenthesized();
            if (values.size() == 1 && values.get(0) instanceof Expr.Scalar scalar) {
                return new Expr.Quantified(left, "=", false, scalar.query(), place);
            }
            return new Expr.Operation(
                    "in", Stream.concat(Stream.of(left), values.stream()).toList(), place);
        } else if (tokens.accept("between")) {
            boolean symmetric = !tokens.accept("asymmetric") && tokens.accept("symmetric");
            Expr low = expressions.above(Level.MEMBERSHIP);
            tokens.expect("and");
            Expr high = expressions.above(Level.MEMBERSHIP);
            Expr within = between(left, low, high, place);
            return symmetric ? new Expr.Operation("or", place, within, between(left, high, low, place)) : within;
        } else if (tokens.accept("overlaps")) {
            return overlap(period(left), period(expressions.above(Level.MEMBERSHIP)), place);
        }
        String operator = tokens.next().image.toLowerCase(Locale.ROOT);
        if (operator.equals("similar")) {
            tokens.expect("to");
        }
        Expr pattern = expressions.above(Level.MEMBERSHIP);
        Expr escape = tokens.after(() -> expressions.above(Level.MEMBERSHIP), "escape")
                .orElse(new Expr.Constant("\\", place));
        return new Expr.Operation(operator, place, left, pattern, escape);
    }

    private static Expr between(Expr value, Expr low, Expr high, Place place) {
        return new Expr.Operation(
                "and",
                place,
                new Expr.Operation(">=", place, value, low),
                new Expr.Operation("<=", place, value, high));
    }

    /** The earlier and the later of a pair's ends. */
    private static List<Expr> period(Expr pair) {
        if (!(pair instanceof Expr.Row row) || row.fields().size() != 2) {
            throw pair.place().mark(Problem.SYNTAX.with("OVERLAPS needs a start and an end on each side"));
        }
        Expr start = row.fields().get(0);
        Expr end = row.fields().get(1);
        List<Expr> ends = List.of(
                start,
                end instanceof Expr.Cast cast && cast.type().is(SqlType.Kind.INTERVAL)
                        ? new Expr.Operation("+", end.place(), start, end)
                        : end);
        return List.of(
                new Expr.Invocation("least", ends, pair.place()), new Expr.Invocation("greatest", ends, pair.place()));
    }

    private static Expr overlap(List<Expr> a, List<Expr> b, Place place) {
        Expr crossing = new Expr.Operation(
                "and",
                place,
                new Expr.Operation("<", place, a.get(0), b.get(1)),
                new Expr.Operation("<", place, b.get(0), a.get(1)));
        return new Expr.Operation("or", place, new Expr.Operation("=", place, a.get(0), b.get(0)), crossing);
    }
}
