package org.agoradb.optimizer.parse;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.agoradb.core.command.Command;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.type.ValueText;
import org.agoradb.optimizer.grammar.Grammar;
import org.agoradb.optimizer.grammar.Token;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Limit;
import org.agoradb.optimizer.syntax.Statement;

/** Reads one statement. */
public final class Parser {
    private static final Set<String> WRITES = Set.of("insert", "update", "delete");
    private static final Set<String> MAY_STREAM = Set.of("select", "with", "explain", "(");
    private static final Set<String> NOT_OFFERED =
            Set.of("merge", "copy", "savepoint", "release", "vacuum", "comment", "lock", "prepare", "call", "declare");

    private final String sql;
    private final Tokens tokens;
    private final ExpressionParser expressions;
    private final QueryParser queries;

    public Parser(String sql) {
        Limit.LENGTH.check(sql.length());
        this.sql = sql;
        tokens = new Tokens(sql);
        expressions = new ExpressionParser(tokens);
        queries = new QueryParser(tokens, expressions);
        tokens.speak(queries);
    }

    public int parameterCount() {
        return tokens.parameters();
    }

    /** {@code stream} is no reserved word, so {@code SELECT STREAM x} is read both ways. */
    public Statement parse() {
        if (!MAY_STREAM.contains(tokens.word()) || !tokens.maySelectStream()) {
            return plain();
        }
        Optional<Statement> plain = new Parser(sql).attempt();
        try {
            tokens.beginEndlessQuery();
            return ended(
                    tokens.accept("explain")
                            ? new Statement.Explain(
                                    mode(), watch(plain.map(whole -> ((Statement.Explain) whole).subject())))
                            : watch(plain));
        } catch (AgoraException e) {
            return plain.orElseThrow(() -> e);
        }
    }

    private Statement watch(Optional<Statement> plain) {
        Statement watch =
                new Statement.Watch(queries.query(), tokens.after(expressions::expression, "starting", "at"), plain);
        if (tokens.at("limit")) {
            throw tokens.unexpected().hint("STARTING AT comes last.");
        }
        return watch;
    }

    private Optional<Statement> attempt() {
        try {
            return Optional.of(plain());
        } catch (AgoraException e) {
            return Optional.empty();
        }
    }

    private Statement plain() {
        return ended(tokens.at("") || tokens.at(";") ? new Statement.Ready(new Command.Nothing()) : statement());
    }

    private Statement ended(Statement statement) {
        if (tokens.accept(";") && !tokens.at("")) {
            throw tokens.unsupported("more than one statement in a call");
        } else if (!tokens.at("")) {
            throw tokens.unexpected();
        }
        return statement;
    }

    private Statement statement() {
        String verb = tokens.word();
        if (WRITES.contains(verb) || (verb.equals("with") && withLeadsToWrite())) {
            return new WriteParser(tokens, expressions, queries)
                    .write(verb.equals("with") ? Nodes.named(tokens.calcite(Grammar::WithList)) : List.of());
        } else if (NOT_OFFERED.contains(verb)) {
            throw tokens.unsupported(verb.toUpperCase(Locale.ROOT));
        }
        Optional<Statement> special =
                new AccessParser(tokens).statement().or(new FunctionParser(tokens, expressions)::statement);
        if (special.isPresent()) {
            return special.get();
        }
        DdlParser definitions = new DdlParser(tokens, expressions, queries);
        Supplier<Statement> rest = switch (verb) {
            case "create" -> definitions::create;
            case "alter" -> definitions::alter;
            case "drop" -> definitions::drop;
            case "import" -> definitions::importSchema;
            case "refresh" -> definitions::refresh;
            case "truncate" -> definitions::truncate;
            case "explain" -> this::explain;
            case "analyze", "analyse" ->
                () -> new Statement.Analyze(tokens.atName() ? tokens.list(tokens::qualifiedName) : List.of());
            case "set" -> () -> new Statement.Ready(set());
            case "show" -> () -> new Statement.Ready(new Command.ShowSetting(tokens.label()));
            case "reset" -> () -> new Statement.Ready(new Command.ResetSetting(tokens.label()));
            case "begin", "start" -> () -> transaction(new Command.Begin());
            case "commit", "end" -> () -> transaction(new Command.Commit());
            case "rollback", "abort" -> () -> transaction(new Command.Rollback());
            default -> null;
        };
        if (rest == null) {
            return queries.query();
        }
        tokens.next();
        return rest.get();
    }

    private boolean withLeadsToWrite() {
        for (Token token = tokens.peek(0);
                !token.image.isEmpty() && !token.image.equalsIgnoreCase("select");
                token = token.next) {
            if (Tokens.nesting(token) == 1) {
                token = QueryParser.closing(token);
                if (WRITES.contains(token.next.image.toLowerCase(Locale.ROOT))) {
                    return true;
                }
            }
        }
        return false;
    }

    private Statement explain() {
        return new Statement.Explain(mode(), statement());
    }

    private Command.Explain.Mode mode() {
        Command.Explain.Mode mode = Command.Explain.Mode.PLAN;
        if (tokens.accept("bids")) {
            mode = Command.Explain.Mode.BIDS;
        } else if (tokens.accept("frontier")) {
            mode = Command.Explain.Mode.FRONTIER;
        } else if (tokens.acceptAny("analyze", "analyse") || tokens.accept("(", "analyze", ")")) {
            mode = Command.Explain.Mode.ANALYZE;
        }
        if (tokens.at("explain")) {
            throw tokens.unexpected();
        }
        return mode;
    }

    private Command set() {
        tokens.accept("session");
        if (tokens.accept("transaction")) {
            isolation();
            return new Command.Nothing();
        }
        String name = tokens.label();
        if (!tokens.accept("to")) {
            tokens.expect("=");
        }
        if (tokens.accept("default")) {
            return new Command.ResetSetting(name);
        } else if (tokens.atName() || tokens.at("on") || tokens.at("order")) {
            return new Command.SetSetting(name, tokens.label());
        } else if (expressions.expression() instanceof Expr.Constant constant && constant.value() != null) {
            return new Command.SetSetting(name, ValueText.format(constant.value()));
        }
        throw tokens.unexpected().hint("Put the value in single quotes.");
    }

    private Statement transaction(Command command) {
        if (!(command instanceof Command.Begin) && tokens.accept("prepared")) {
            return new Statement.Ready(new Command.Settle(expressions.text(), command instanceof Command.Commit));
        }
        tokens.acceptAny("transaction", "work");
        if (command instanceof Command.Begin) {
            isolation();
        } else if (tokens.at("to")) {
            throw tokens.unsupported("SAVEPOINT");
        }
        return new Statement.Ready(command);
    }

    /** Every level that is accepted gets snapshot isolation. */
    private void isolation() {
        if (tokens.accept("isolation", "level")) {
            if (tokens.at("serializable")) {
                throw tokens.unsupported("SERIALIZABLE")
                        .hint("Transactions have snapshot isolation, which is REPEATABLE READ.");
            } else if (!tokens.accept("read", "committed") && !tokens.accept("read", "uncommitted")) {
                tokens.expect("repeatable", "read");
            }
            tokens.accept(",");
        }
        if (tokens.at("read", "only")) {
            throw tokens.unsupported("a READ ONLY transaction");
        }
        tokens.accept("read", "write");
    }
}
