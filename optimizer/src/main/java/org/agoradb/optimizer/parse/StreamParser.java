package org.agoradb.optimizer.parse;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Durations;
import org.agoradb.core.schema.Placement;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Place;
import org.agoradb.optimizer.syntax.Selection;

/** Reads what follows the names in {@code CREATE STREAM} and {@code CREATE CONTINUOUS QUERY}. */
record StreamParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
    private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(10);

    Ddl stream(Expr.Name name, boolean ifNotExists, List<Ddl.Element> elements) {
        if (!tokens.accept("order", "by")) {
            tokens.expect("ordered", "by");
        }
        Expr.Name time = tokens.at("(") ? tokens.parenthesized(tokens::simpleName) : tokens.simpleName();
        Optional<Duration> slack = Optional.empty();
        Optional<Duration> timeout = Optional.empty();
        Optional<Duration> retention = Optional.empty();
        while (true) {
            if (slack.isEmpty() && tokens.accept("slack")) {
                slack = Optional.of(duration(Duration.ZERO));
            } else if (timeout.isEmpty() && tokens.accept("timeout")) {
                timeout = Optional.of(duration(SHORTEST_TIMEOUT));
            } else if (retention.isEmpty() && tokens.accept("retention")) {
                retention = Optional.of(duration(Duration.ofSeconds(1)));
            } else {
                break;
            }
        }
        Ddl.CreateTable table = new Ddl.CreateTable(name, ifNotExists, elements, site());
        return new Ddl.CreateStream(
                table,
                time,
                slack.orElse(Duration.ZERO),
                timeout,
                retention,
                tokens.after(tokens::simpleName, "standby"));
    }

    Ddl query(Expr.Name name, boolean ifNotExists) {
        tokens.expect("into");
        Expr.Name target = tokens.qualifiedName();
        Ddl.Layout layout = site();
        Optional<Expr> startingAt = tokens.after(expressions::expression, "starting", "at");
        Optional<Expr> budget = tokens.after(expressions::expression, "budget");
        if (budget.isPresent()) {
            tokens.expect("per", "hour");
        }
        tokens.expect("as");
        if (tokens.parameters() > 0) {
            throw tokens.unsupported("a parameter in a continuous query");
        }
        String text = tokens.rest();
        tokens.beginEndlessQuery();
        Selection query = queries.query();
        if (tokens.at("starting")) {
            throw tokens.unexpected().hint("In a continuous query, STARTING AT comes before AS.");
        }
        return new Ddl.CreateContinuousQuery(
                name,
                ifNotExists,
                new Ddl.CreateTableAs(target, true, List.of(), layout, query, false),
                text,
                startingAt,
                budget);
    }

    private Ddl.Layout site() {
        return new Ddl.Layout(
                Placement.Scheme.SINGLE,
                Optional.empty(),
                1,
                List.of(),
                tokens.after(
                                () -> tokens.at("(")
                                        ? tokens.optionalList(tokens::simpleName)
                                        : List.of(tokens.simpleName()),
                                "at")
                        .orElse(List.of()));
    }

    private Duration duration(Duration least) {
        Place place = tokens.place();
        String text = expressions.text();
        return Durations.parse(text)
                .filter(duration -> duration.compareTo(least) >= 0)
                .orElseThrow(() -> place.mark(Problem.BAD_ARGUMENT.with("'" + text + "' is not a time from "
                        + Durations.format(least) + " to a year, such as '2s' or '10min'")));
    }
}
