package org.agoradb.optimizer.parse;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.agoradb.core.command.Command;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.search.Language;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Selection;

/** Reads {@code CREATE}, {@code ALTER}, {@code DROP} and {@code TRUNCATE}. */
final class DdlParser {
    private final Tokens tokens;
    private final ExpressionParser expressions;
    private final QueryParser queries;
    private final ElementParser elements;

    DdlParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
        this.tokens = tokens;
        this.expressions = expressions;
        this.queries = queries;
        elements = new ElementParser(tokens, expressions);
    }

    Ddl create() {
        boolean orReplace = tokens.accept("or", "replace");
        if (tokens.accept("view")) {
            Expr.Name name = tokens.qualifiedName();
            List<String> columns = tokens.optionalList(tokens::name);
            tokens.expect("as");
            return new Ddl.CreateView(name, orReplace, columns, queries.query());
        }
        boolean unique = tokens.accept("unique");
        if (orReplace || (unique && !tokens.at("index"))) {
            throw tokens.unexpected();
        }
        Ddl.Kind kind = kind("CREATE");
        tokens.accept("concurrently");
        boolean ifNotExists = tokens.accept("if", "not", "exists");
        return switch (kind) {
            case SCHEMA -> new Ddl.CreateSchema(tokens.name(), ifNotExists);
            case INDEX -> index(unique, ifNotExists);
            case MATERIALIZED_VIEW -> materializedView(ifNotExists);
            case STREAM ->
                new StreamParser(tokens, expressions, queries)
                        .stream(tokens.qualifiedName(), ifNotExists, elementList());
            case CONTINUOUS_QUERY ->
                new StreamParser(tokens, expressions, queries).query(tokens.qualifiedName(), ifNotExists);
            default -> table(ifNotExists);
        };
    }

    private Ddl.Kind kind(String verb) {
        if (verb.equals("DROP") && tokens.accept("foreign", "table")) {
            return Ddl.Kind.TABLE;
        } else if (tokens.at("foreign") || tokens.at("server")) {
            throw tokens.unsupported(verb + " " + tokens.word().toUpperCase(Locale.ROOT))
                    .hint("A site's owner attaches a source in site.toml, and IMPORT FOREIGN SCHEMA makes its tables.");
        }
        for (Ddl.Kind kind : Ddl.Kind.values()) {
            if (tokens.accept(kind.name().split("_", -1))) {
                return kind;
            }
        }
        throw tokens.atName()
                ? tokens.unsupported(verb + " " + tokens.word().toUpperCase(Locale.ROOT))
                : tokens.unexpected();
    }

    private Ddl index(boolean unique, boolean ifNotExists) {
        Optional<String> name = tokens.at("on") ? Optional.empty() : Optional.of(tokens.name());
        tokens.expect("on");
        Expr.Name table = tokens.qualifiedName();
        boolean text = tokens.accept("using", "text");
        if (text && unique) {
            throw tokens.unsupported("a unique text index");
        } else if (!text) {
            tokens.after(() -> tokens.acceptAny("btree", "hash"), "using");
        }
        List<Expr.Name> columns = tokens.parenthesized(() -> tokens.list(this::indexed));
        Optional<Language> language = text ? Optional.of(language()) : Optional.empty();
        if (tokens.at("where")) {
            throw tokens.unsupported("a partial index");
        }
        return new Ddl.CreateIndex(
                table,
                ifNotExists,
                new Ddl.Key(
                        name, unique ? IndexDefinition.Kind.UNIQUE : IndexDefinition.Kind.PLAIN, columns, language));
    }

    private Language language() {
        return tokens.after(
                        () -> tokens.parenthesized(() -> {
                            tokens.expect("language", "=");
                            return Language.named(expressions.text());
                        }),
                        "with")
                .orElse(Language.ENGLISH);
    }

    /** An index serves lookups, never an order, so a direction changes nothing. */
    private Expr.Name indexed() {
        if (!(expressions.expression() instanceof Expr.Name column)) {
            throw tokens.unsupported("an index on an expression");
        }
        tokens.acceptAny("asc", "desc");
        tokens.after(() -> tokens.acceptAny("first", "last"), "nulls");
        return column;
    }

    private Ddl table(boolean ifNotExists) {
        Expr.Name name = tokens.qualifiedName();
        if (tokens.at("(") && !tokens.word(2).matches("[,)]")) {
            return new Ddl.CreateTable(name, ifNotExists, elementList(), layout());
        }
        List<String> columns = tokens.optionalList(tokens::name);
        boolean layoutFirst = !tokens.at("as");
        Ddl.Layout layout = layout();
        tokens.expect("as");
        Selection query = queries.query();
        boolean withData = tokens.accept("with", "data") || !tokens.accept("with", "no", "data");
        return new Ddl.CreateTableAs(name, ifNotExists, columns, layoutFirst ? layout : layout(), query, withData);
    }

    private List<Ddl.Element> elementList() {
        return tokens.parenthesized(() -> tokens.list(() -> elements.element(false))).stream()
                .flatMap(List::stream)
                .toList();
    }

    private Ddl materializedView(boolean ifNotExists) {
        Expr.Name name = tokens.qualifiedName();
        List<String> columns = tokens.optionalList(tokens::name);
        Optional<Ddl.Layout> early =
                tokens.at("at") || tokens.at("fragment") ? Optional.of(layout()) : Optional.empty();
        Optional<Duration> refresh = tokens.after(new ReshapeParser(tokens, expressions)::period, "refresh");
        tokens.expect("as");
        Selection query = queries.query();
        Ddl.Layout layout = early.orElseGet(this::layout);
        if (!tokens.accept("with", "data") && tokens.at("with", "no")) {
            throw tokens.unsupported("a materialized view WITH NO DATA");
        }
        return new Ddl.CreateMaterializedView(
                new Ddl.CreateTableAs(name, ifNotExists, columns, layout, query, true), refresh);
    }

    /** Readers are never locked out, so {@code CONCURRENTLY} changes nothing. */
    Ddl refresh() {
        tokens.expect("materialized", "view");
        tokens.accept("concurrently");
        Expr.Name name = tokens.qualifiedName();
        tokens.accept("with", "data");
        return new Ddl.Refresh(name);
    }

    private Ddl.Layout layout() {
        if (!tokens.accept("fragment")) {
            return new Ddl.Layout(Placement.Scheme.SINGLE, Optional.empty(), 1, List.of(), sites());
        }
        boolean byHash = tokens.accept("by", "hash");
        if (!byHash) {
            tokens.expect("by", "range");
        }
        Optional<Expr.Name> key = Optional.of(tokens.parenthesized(tokens::simpleName));
        if (!byHash) {
            List<Expr> splits = tokens.after(
                            () -> tokens.parenthesized(() -> tokens.list(expressions::expression)), "split", "at")
                    .orElse(List.of());
            return new Ddl.Layout(Placement.Scheme.RANGE, key, splits.size() + 1, splits, sites());
        }
        Optional<Integer> parts = tokens.after(tokens::integer, "into");
        if (parts.orElse(1) < 1) {
            throw Problem.BAD_DEFINITION.with("a table needs at least one fragment");
        }
        return new Ddl.Layout(Placement.Scheme.HASH, key, parts.orElse(0), List.of(), sites());
    }

    private List<Expr.Name> sites() {
        return tokens.after(
                        () -> tokens.at("(") ? tokens.optionalList(tokens::simpleName) : List.of(tokens.simpleName()),
                        "at")
                .orElse(List.of());
    }

    Ddl importSchema() {
        tokens.expect("foreign", "schema");
        String schema = tokens.label();
        boolean only = tokens.accept("limit", "to");
        List<String> names =
                only || tokens.accept("except") ? tokens.parenthesized(() -> tokens.list(tokens::label)) : List.of();
        tokens.expect("from", "server");
        String source = tokens.label();
        Optional<Expr.Name> site = tokens.after(tokens::simpleName, "at");
        tokens.expect("into");
        return new Ddl.Import(schema, new Command.Import.Choice(only, names), source, site, tokens.name());
    }

    Ddl drop() {
        Ddl.Kind kind = kind("DROP");
        tokens.accept("concurrently");
        boolean ifExists = tokens.accept("if", "exists");
        List<Expr.Name> names = tokens.list(kind == Ddl.Kind.SCHEMA ? tokens::simpleName : tokens::qualifiedName);
        return new Ddl.Drop(kind, names, ifExists, !tokens.accept("restrict") && tokens.accept("cascade"));
    }

    Ddl truncate() {
        tokens.accept("table");
        tokens.accept("only");
        List<Expr.Name> tables = tokens.list(tokens::qualifiedName);
        if (tokens.at("restart")) {
            throw tokens.unsupported("RESTART IDENTITY");
        }
        tokens.accept("continue", "identity");
        tokens.acceptAny("cascade", "restrict");
        return new Ddl.Truncate(tables);
    }

    Ddl alter() {
        if (tokens.at("schema") && tokens.word(2).equals("move")) {
            tokens.next();
            String schema = tokens.name();
            tokens.expect("move");
            tokens.accept("authority");
            tokens.expect("to");
            return new Ddl.MoveSchema(schema, tokens.simpleName());
        } else if (tokens.at("schema") && tokens.word(2).equals("take")) {
            tokens.next();
            String schema = tokens.name();
            tokens.expect("take", "authority");
            return new Ddl.TakeSchema(schema);
        } else if (tokens.at("schema")) {
            throw tokens.unsupported("ALTER SCHEMA");
        }
        Ddl.Kind kind = kind("ALTER");
        boolean ifExists = tokens.accept("if", "exists");
        tokens.accept("only");
        Expr.Name name = tokens.qualifiedName();
        if (kind != Ddl.Kind.INDEX && tokens.accept("owner", "to")) {
            return new Ddl.Alter(kind, name, ifExists, List.of(new Ddl.Transfer(tokens.name())));
        }
        if (kind == Ddl.Kind.MATERIALIZED_VIEW && !tokens.at("rename")) {
            return new ReshapeParser(tokens, expressions).after(name, ifExists).orElseThrow(tokens::unexpected);
        }
        if (kind == Ddl.Kind.CONTINUOUS_QUERY && !tokens.at("rename")) {
            boolean paused = tokens.accept("pause");
            if (!paused && !tokens.accept("resume")) {
                throw tokens.unexpected().hint("Expected PAUSE, RESUME, RENAME TO or OWNER TO.");
            }
            return new Ddl.Alter(kind, name, ifExists, List.of(new Ddl.Pause(paused)));
        }
        if ((kind != Ddl.Kind.TABLE && kind != Ddl.Kind.STREAM) || tokens.at("rename", "to")) {
            tokens.expect("rename", "to");
            return new Ddl.Alter(kind, name, ifExists, List.of(new Ddl.Rename(tokens.name())));
        }
        if (tokens.accept("restrict")) {
            tokens.expect("to");
            if (tokens.accept("class")) {
                return new Ddl.Alter(kind, name, ifExists, List.of(new Ddl.Entrust(tokens.simpleName())));
            }
            List<Expr.Name> sites =
                    tokens.accept("all") ? List.of() : tokens.parenthesized(() -> tokens.list(tokens::simpleName));
            return new Ddl.Alter(kind, name, ifExists, List.of(new Ddl.Restrict(sites)));
        }
        if (kind == Ddl.Kind.STREAM) {
            return new ReshapeParser(tokens, expressions)
                    .after(name, ifExists)
                    .orElseThrow(() -> tokens.unsupported("changing a stream's columns or clauses")
                            .hint("Create another stream, and fill it with INSERT ... SELECT."));
        }
        return new ReshapeParser(tokens, expressions)
                .after(name, ifExists)
                .orElseGet(() -> new Ddl.Alter(
                        kind,
                        name,
                        ifExists,
                        tokens.list(this::alteration).stream()
                                .<Ddl.Alteration>flatMap(List::stream)
                                .toList()));
    }

    private List<? extends Ddl.Alteration> alteration() {
        String verb = tokens.word();
        if (!tokens.acceptAny("add", "drop", "rename", "alter")) {
            throw tokens.atName()
                    ? tokens.unsupported("ALTER TABLE " + verb.toUpperCase(Locale.ROOT))
                    : tokens.unexpected();
        }
        tokens.accept("column");
        if (verb.equals("add")) {
            return elements.element(tokens.accept("if", "not", "exists"));
        } else if (verb.equals("drop")) {
            boolean constraint = tokens.accept("constraint");
            boolean ifExists = tokens.accept("if", "exists");
            Expr.Name name = tokens.simpleName();
            tokens.acceptAny("restrict", "cascade");
            return List.of(
                    constraint ? new Ddl.DropConstraint(name.last(), ifExists) : new Ddl.DropColumn(name, ifExists));
        }
        Expr.Name column = tokens.simpleName();
        if (verb.equals("rename")) {
            tokens.expect("to");
            return List.of(new Ddl.RenameColumn(column, tokens.name()));
        } else if (tokens.at("type") || tokens.at("set", "data")) {
            throw tokens.unsupported("changing a column's type")
                    .hint("Add a column, fill it with UPDATE, drop the old one and rename the new.");
        }
        boolean set = !tokens.accept("drop");
        if (set) {
            tokens.expect("set");
        }
        if (tokens.accept("default")) {
            return List.of(new Ddl.SetDefault(column, set ? Optional.of(expressions.expression()) : Optional.empty()));
        }
        tokens.expect("not", "null");
        return List.of(new Ddl.SetNotNull(column, set));
    }
}
