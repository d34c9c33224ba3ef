package org.agoradb.optimizer.parse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.plan.Frame;
import org.agoradb.optimizer.grammar.GrammarConstants;
import org.agoradb.optimizer.parse.ExpressionParser.Level;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Over;
import org.agoradb.optimizer.syntax.Place;
import org.agoradb.optimizer.syntax.Selection;

/** Reads calls of functions, the standard's forms with keywords among them, and windows. */
final class InvocationParser {
    private static final Set<String> BARE = Set.of(
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "current_schema",
            "current_user",
            "session_user");

    private final Tokens tokens;
    private final ExpressionParser expressions;

    InvocationParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    boolean atInvocation() {
        return BARE.contains(tokens.word())
                || (tokens.atName()
                        && tokens.word(1).equals(".")
                        && tokens.word(3).equals("("))
                || (tokens.peek(1).kind == GrammarConstants.LPAREN
                        && (tokens.atName() || tokens.at("left") || tokens.at("right")));
    }

    Expr.Invocation invocation() {
        Place place = tokens.place();
        if (!tokens.accept("pg_catalog", ".") && tokens.word(1).equals(".")) {
            Optional<String> schema = Optional.of(tokens.name());
            tokens.next();
            String name = tokens.label();
            tokens.expect("(");
            return ordinary(schema, name, place);
        }
        String name = tokens.label();
        if (!tokens.accept("(")) {
            return new Expr.Invocation(name, List.of(), place);
        }
        Expr.Invocation special = switch (name) {
            case "extract" -> extract(place);
            case "position" -> position(place);
            case "trim" -> trim(place);
            case "make_interval" -> makeInterval(place);
            case "substring" -> withKeywords(name, place, "from", "for");
            case "overlay" -> withKeywords(name, place, "placing", "from", "for");
            default -> null;
        };
        if (special == null) {
            return ordinary(Optional.empty(), name, place);
        }
        tokens.expect(")");
        return special;
    }

    private Expr.Invocation extract(Place place) {
        Expr field = new Expr.Constant(tokens.atName() ? tokens.name() : expressions.text(), place);
        tokens.expect("from");
        return new Expr.Invocation("extract", List.of(field, expressions.expression()), place);
    }

    private Expr.Invocation position(Place place) {
        Expr sought = expressions.above(Level.MEMBERSHIP);
        tokens.expect("in");
        return new Expr.Invocation("position", List.of(expressions.expression(), sought), place);
    }

    private Expr.Invocation trim(Place place) {
        String name = tokens.at("leading") ? "ltrim" : tokens.at("trailing") ? "rtrim" : "btrim";
        tokens.acceptAny("leading", "trailing", "both");
        tokens.accept("from");
        List<Expr> arguments = tokens.list(expressions::expression);
        tokens.after(expressions::expression, "from").ifPresent(text -> arguments.add(0, text));
        return new Expr.Invocation(name, arguments, place);
    }

    /** The one function whose arguments are usually given by name. Those left out are zero. */
    private Expr.Invocation makeInterval(Place place) {
        List<String> names = List.of("years", "months", "weeks", "days", "hours", "mins", "secs");
        List<Expr> arguments = new ArrayList<>(Collections.nCopies(names.size(), new Expr.Constant(0L, place)));
        for (int next = 0; !tokens.at(")") && next < names.size() && (next == 0 || tokens.accept(",")); next++) {
            int position = tokens.word(1).equals("=>") ? names.indexOf(tokens.word()) : next;
            if (position < 0) {
                throw tokens.unexpected().hint("The parameters are " + String.join(", ", names) + ".");
            }
            tokens.accept(names.get(position), "=>");
            arguments.set(position, expressions.expression());
        }
        return new Expr.Invocation("make_interval", arguments, place);
    }

    private Expr.Invocation withKeywords(String name, Place place, String... keywords) {
        List<Expr> arguments = tokens.list(expressions::expression);
        if (arguments.size() == 1 && tokens.at("for")) {
            arguments.add(new Expr.Constant(1L, place));
        }
        for (String keyword : keywords) {
            tokens.after(expressions::expression, keyword).ifPresent(arguments::add);
        }
        return new Expr.Invocation(name, arguments, place);
    }

    private Expr.Invocation ordinary(Optional<String> schema, String name, Place place) {
        boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
        List<Expr> arguments = List.of();
        if (tokens.accept("*")) {
            arguments = List.of(new Expr.Star(List.of(), place));
        } else if (!tokens.at(")")) {
            arguments = tokens.list(expressions::expression);
        }
        List<Selection.Order> order = QueryParser.order(tokens);
        tokens.expect(")");
        boolean withinGroup = tokens.accept("within", "group");
        if (withinGroup) {
            order = tokens.parenthesized(() -> QueryParser.order(tokens));
        }
        Optional<Expr> filter = tokens.after(expressions::expression, "filter", "(", "where");
        if (filter.isPresent()) {
            tokens.expect(")");
        }
        Optional<Over> over = tokens.after(
                () -> tokens.at("(")
                        ? window()
                        : new Over(Optional.of(tokens.name()), List.of(), List.of(), Optional.empty()),
                "over");
        return new Expr.Invocation(
                schema, name, arguments, new Expr.Modifiers(distinct, order, withinGroup, filter, over), place);
    }

    Over window() {
        return tokens.parenthesized(() -> {
            Optional<String> base = tokens.atName() && !tokens.at("partition", "by") && !atFrame()
                    ? Optional.of(tokens.name())
                    : Optional.empty();
            List<Expr> partition = tokens.after(() -> tokens.list(expressions::expression), "partition", "by")
                    .orElse(List.of());
            return new Over(
                    base, partition, QueryParser.order(tokens), atFrame() ? Optional.of(frame()) : Optional.empty());
        });
    }

    private boolean atFrame() {
        return tokens.at("rows") || tokens.at("range") || tokens.at("groups");
    }

    private Over.Extent frame() {
        Frame.Unit unit = Frame.Unit.valueOf(tokens.name().toUpperCase(Locale.ROOT));
        boolean between = tokens.accept("between");
        Over.Bound start = bound();
        Over.Bound end = new Over.Bound(Frame.Edge.CURRENT_ROW, Optional.empty());
        if (between) {
            tokens.expect("and");
            end = bound();
        }
        Frame.Exclusion exclusion = tokens.after(
                        () -> spelled(Frame.Exclusion.values()).orElseThrow(tokens::unexpected), "exclude")
                .orElse(Frame.Exclusion.NO_OTHERS);
        return new Over.Extent(unit, start, end, exclusion);
    }

    private Over.Bound bound() {
        return spelled(Frame.Edge.UNBOUNDED_PRECEDING, Frame.Edge.CURRENT_ROW, Frame.Edge.UNBOUNDED_FOLLOWING)
                .map(edge -> new Over.Bound(edge, Optional.empty()))
                .orElseGet(() -> {
                    Expr offset = expressions.expression();
                    return new Over.Bound(
                            spelled(Frame.Edge.PRECEDING, Frame.Edge.FOLLOWING).orElseThrow(tokens::unexpected),
                            Optional.of(offset));
                });
    }

    /** The constant whose name, as words, is next. */
    @SafeVarargs
    private <E extends Enum<E>> Optional<E> spelled(E... choices) {
        for (E choice : choices) {
            if (tokens.accept(choice.name().split("_"))) {
                return Optional.of(choice);
            }
        }
        return Optional.empty();
    }
}
