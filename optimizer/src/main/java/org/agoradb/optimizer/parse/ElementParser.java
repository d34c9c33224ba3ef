package org.agoradb.optimizer.parse;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.ColumnDefinition.Identity;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;

/** Reads a table's columns and constraints. */
final class ElementParser {
    private static final Map<String, SqlType> SERIALS =
            Map.of("smallserial", SqlType.SMALLINT, "serial", SqlType.INTEGER, "bigserial", SqlType.BIGINT);
    private static final Set<String> CONSTRAINTS = Set.of("primary", "unique", "check", "foreign", "references");

    private final Tokens tokens;
    private final ExpressionParser expressions;

    ElementParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    /** A constraint, or a column followed by its constraints. */
    List<Ddl.Element> element(boolean ifNotExists) {
        Optional<String> name = tokens.after(tokens::name, "constraint");
        if (tokens.at("like")) {
            throw tokens.unsupported("CREATE TABLE LIKE").hint("Use CREATE TABLE AS with WITH NO DATA.");
        } else if (name.isEmpty() && !CONSTRAINTS.contains(tokens.word())) {
            return column(ifNotExists);
        }
        return List.of(constraint(name, () -> tokens.parenthesized(() -> tokens.list(tokens::simpleName))));
    }

    private List<Ddl.Element> column(boolean ifNotExists) {
        Expr.Name column = tokens.simpleName();
        boolean serial = SERIALS.containsKey(tokens.word());
        SqlType type = serial ? requireNonNull(SERIALS.get(tokens.name())) : new TypeParser(tokens).type();
        Optional<Identity> identity = serial ? Optional.of(new Identity(false, 1, 1)) : Optional.empty();
        Optional<Expr> defaultValue = Optional.empty();
        boolean notNull = false;
        List<Ddl.Element> elements = new ArrayList<>();
        while (true) {
            Optional<String> name = tokens.after(tokens::name, "constraint");
            if (CONSTRAINTS.contains(tokens.word())) {
                elements.add(constraint(name, () -> List.of(column)));
            } else if (tokens.accept("not", "null")) {
                notNull = true;
            } else if (tokens.accept("default")) {
                defaultValue = Optional.of(expressions.expression());
            } else if (tokens.accept("generated")) {
                identity = Optional.of(identity());
            } else if (!tokens.accept("null") && !tokens.accept("collate", "\"C\"")) {
                elements.add(0, new Ddl.Field(column, ifNotExists, type, notNull, defaultValue, identity));
                return elements;
            }
        }
    }

    private Identity identity() {
        boolean always = tokens.accept("always");
        if (!always) {
            tokens.expect("by", "default");
        }
        if (tokens.at("as", "(")) {
            throw tokens.unsupported("a generated column");
        }
        tokens.expect("as", "identity");
        long increment = 1;
        Optional<Long> start = Optional.empty();
        for (boolean open = tokens.accept("("); open; open = !tokens.accept(")")) {
            if (tokens.accept("start", "with") || tokens.accept("start")) {
                start = Optional.of(whole());
            } else {
                tokens.expect("increment");
                tokens.accept("by");
                increment = whole();
            }
        }
        if (increment == 0) {
            throw Problem.BAD_ARGUMENT.with("INCREMENT must not be zero");
        }
        return new Identity(always, start.orElse((long) Long.signum(increment)), increment);
    }

    private long whole() {
        Expr value = expressions.above(ExpressionParser.Level.CAST);
        if (value instanceof Expr.Constant constant && constant.value() instanceof Long number) {
            return number;
        }
        throw value.place().mark(Problem.SYNTAX.with("a whole number is expected here"));
    }

    private Ddl.Element constraint(Optional<String> name, Supplier<List<Expr.Name>> columns) {
        if (tokens.accept("primary", "key")) {
            return new Ddl.Key(name, IndexDefinition.Kind.PRIMARY, columns.get());
        } else if (tokens.accept("unique")) {
            return new Ddl.Key(name, IndexDefinition.Kind.UNIQUE, columns.get());
        } else if (tokens.accept("check")) {
            return new Ddl.Check(name, tokens.parenthesized(expressions::expression));
        }
        AgoraException refusal = tokens.unsupported("an enforced foreign key")
                .hint("Agora accepts a foreign key only as NOT ENFORCED: add those words after it.");
        tokens.accept("foreign", "key");
        List<Expr.Name> referring = columns.get();
        tokens.expect("references");
        Expr.Name target = tokens.qualifiedName();
        tokens.optionalList(tokens::name);
        while (tokens.acceptAny(
                        "match", "full", "simple", "on", "delete", "update", "cascade", "restrict", "no", "action")
                || tokens.accept("set", "null")) {
            // What a key that is not enforced would do makes no difference.
        }
        if (!tokens.accept("not", "enforced")) {
            throw refusal;
        }
        return new Ddl.ForeignKey(referring, target);
    }
}
