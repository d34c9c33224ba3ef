package org.agoradb.optimizer.parse;

import java.time.Duration;
import java.util.Optional;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Durations;
import org.agoradb.core.schema.Copy;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Place;

/** Reads the forms of {@code ALTER TABLE} that move, copy, split and coalesce fragments. */
record ReshapeParser(Tokens tokens, ExpressionParser expressions) {
    private static final Duration SHORTEST_REFRESH = Duration.ofMillis(100);

    /** Empty if none of them is next. */
    Optional<Ddl> after(Expr.Name table, boolean ifExists) {
        if (tokens.accept("split")) {
            int fragment = fragment();
            Optional<Expr> at = tokens.after(() -> tokens.parenthesized(expressions::expression), "at");
            return Optional.of(new Ddl.Reshape(table, ifExists, new Reshaping.Split(fragment, Optional.empty()), at));
        }
        return change().map(change -> new Ddl.Reshape(table, ifExists, change, Optional.empty()));
    }

    private Optional<Reshaping> change() {
        if (tokens.accept("move")) {
            return Optional.of(new Reshaping.Move(fragment(), site("to")));
        } else if (tokens.accept("copy")) {
            return Optional.of(
                    new Reshaping.AddCopy(fragment(), new Copy(site("to"), tokens.after(this::period, "refresh"))));
        } else if (tokens.accept("drop", "copy", "of")) {
            return Optional.of(new Reshaping.DropCopy(fragment(), site("at")));
        } else if (tokens.accept("promote")) {
            tokens.expect("copy", "of");
            return Optional.of(new Reshaping.Promote(fragment(), site("at")));
        } else if (tokens.accept("coalesce")) {
            tokens.expect("fragments");
            return Optional.of(new Reshaping.Coalesce(tokens.list(tokens::integer)));
        }
        return Optional.empty();
    }

    private int fragment() {
        tokens.expect("fragment");
        return tokens.integer();
    }

    private SiteId site(String preposition) {
        tokens.expect(preposition);
        return new SiteId(tokens.name());
    }

    Duration period() {
        tokens.expect("every");
        Place place = tokens.place();
        String text = expressions.text();
        return Durations.parse(text)
                .filter(period -> period.compareTo(SHORTEST_REFRESH) >= 0)
                .orElseThrow(() -> place.mark(Problem.BAD_ARGUMENT.with(
                        "'" + text + "' is not a period from 100ms to a year, such as '5s' or '10min'")));
    }
}
