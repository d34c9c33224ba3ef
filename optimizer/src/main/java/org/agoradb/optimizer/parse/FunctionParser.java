package org.agoradb.optimizer.parse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.parse.ExpressionParser.Level;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Statement;
import org.jspecify.annotations.Nullable;

/** Reads the statements that create, drop and give away users' functions. */
record FunctionParser(Tokens tokens, ExpressionParser expressions) {
    private static final Set<String> NOUNS = Set.of("function", "aggregate", "routine");

    /** Empty if none of them is next. */
    Optional<Statement> statement() {
        boolean orReplace = tokens.at("create", "or", "replace");
        String verb = tokens.word();
        String noun = tokens.word(orReplace ? 3 : 1);
        if (!NOUNS.contains(noun) || !tokens.acceptAny("create", "drop", "alter")) {
            return Optional.empty();
        }
        tokens.accept("or", "replace");
        tokens.next();
        return Optional.of(
                switch (verb) {
                    case "create" -> create(orReplace, noun.equals("aggregate"));
                    case "drop" -> drop();
                    default -> alter();
                });
    }

    /** A statement about the functions that are listed next, each perhaps with its parameters. */
    static Ddl about(Tokens tokens, Function<List<Expr.Name>, Ddl> rest) {
        Map<Expr.Name, List<SqlType>> typed = new HashMap<>();
        List<Expr.Name> entries = tokens.list(() -> {
            Expr.Name name = tokens.qualifiedName();
            Expr.Name entry = new Expr.Name(
                    Lists.join(name.qualifier(), List.of(FunctionDefinition.entryOf(name.last()))), name.place());
            if (tokens.at("(")) {
                typed.put(entry, Lists.map(fields(tokens), Routine.Field::type));
            }
            return entry;
        });
        return new Ddl.AboutFunctions(typed, rest.apply(entries));
    }

    private Ddl drop() {
        boolean ifExists = tokens.accept("if", "exists");
        return about(
                tokens,
                names -> new Ddl.Drop(
                        Ddl.Kind.FUNCTION, names, ifExists, !tokens.accept("restrict") && tokens.accept("cascade")));
    }

    private Ddl alter() {
        return about(tokens, names -> {
            if (names.size() > 1 || !tokens.accept("owner", "to")) {
                throw tokens.unsupported("altering anything but one function's owner")
                        .hint("Use CREATE OR REPLACE.");
            }
            return new Ddl.Alter(Ddl.Kind.FUNCTION, names.get(0), false, List.of(new Ddl.Transfer(tokens.name())));
        });
    }

    private Ddl create(boolean orReplace, boolean aggregate) {
        Expr.Name name = tokens.qualifiedName();
        List<Routine.Field> parameters = fields(tokens);
        tokens.expect("returns");
        boolean table = !aggregate && tokens.accept("table");
        List<Routine.Field> results = table ? fields(tokens) : List.of(new Routine.Field("", type(tokens)));
        Clauses clauses = new Clauses();
        while (!tokens.at("") && !tokens.at(";")) {
            clause(clauses, aggregate);
        }
        if (!clauses.wasm || clauses.module == null) {
            throw name.place().mark(Problem.BAD_FUNCTION.with(name, "it needs LANGUAGE WASM, and its module after AS"));
        }
        Routine.Kind kind = aggregate ? Routine.Kind.AGGREGATE : table ? Routine.Kind.TABLE : Routine.Kind.SCALAR;
        Optional<SqlType> state =
                aggregate ? clauses.state.or(() -> Optional.of(results.get(0).type())) : Optional.empty();
        return new Ddl.CreateFunction(
                name,
                orReplace,
                new Routine.Shape(kind, parameters, results, state, clauses.strict, aggregate && clauses.parallel),
                clauses.module,
                clauses.export.orElse(name.last()),
                clauses.price,
                clauses.trusted);
    }

    /** They may come in any order. */
    private static final class Clauses {
        boolean wasm;
        boolean strict = true;
        boolean parallel;

        @Nullable
        Expr module;

        Optional<String> export = Optional.empty();
        Optional<SqlType> state = Optional.empty();
        Optional<Expr> price = Optional.empty();
        List<String> trusted = List.of();
    }

    private void clause(Clauses clauses, boolean aggregate) {
        if (tokens.accept("language")) {
            if (!tokens.acceptAny("wasm", "'wasm'")) {
                throw tokens.unsupported("a function in any language but WASM");
            }
            clauses.wasm = true;
        } else if (tokens.accept("as")) {
            clauses.module = expressions.above(Level.MEMBERSHIP);
            clauses.export = tokens.after(expressions::text, ",");
        } else if (tokens.accept("strict") || tokens.accept("returns", "null", "on", "null", "input")) {
            clauses.strict = true;
        } else if (tokens.accept("called", "on", "null", "input")) {
            clauses.strict = false;
        } else if (tokens.accept("parallel", "safe")) {
            clauses.parallel = true;
        } else if (aggregate && tokens.accept("state")) {
            clauses.state = Optional.of(type(tokens));
        } else if (tokens.accept("price")) {
            clauses.price = Optional.of(expressions.above(Level.MEMBERSHIP));
        } else if (tokens.accept("restrict", "to")) {
            clauses.trusted = tokens.parenthesized(() -> tokens.list(tokens::name));
        } else if (!tokens.accept("immutable")) {
            throw tokens.unexpected()
                    .hint("Expected LANGUAGE, AS, STRICT, CALLED ON NULL INPUT, PRICE or RESTRICT TO.");
        }
    }

    private static List<Routine.Field> fields(Tokens tokens) {
        return tokens.parenthesized(() -> tokens.at(")")
                ? List.of()
                : tokens.list(() -> {
                    boolean named = !tokens.word(1).matches("[,()]|precision|varying");
                    return new Routine.Field(named ? tokens.name() : "", type(tokens));
                }));
    }

    /** As in PostgreSQL, a text's length is no part of a signature. */
    private static SqlType type(Tokens tokens) {
        SqlType type = new TypeParser(tokens).type();
        return type.is(SqlType.Kind.VARCHAR) ? SqlType.TEXT : type;
    }
}
