package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Reads;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Expr;
import org.jspecify.annotations.Nullable;

/** The names that one level of a query can see: its own sources, then those of the levels around it. */
public final class Scope {
    private final @Nullable Scope outer;
    private final Sources sources;
    private final Map<String, Definition> definitions = new HashMap<>();
    private final Collected collected = new Collected();

    /** A column as a query names it. The two sides of a {@code USING} make one field. */
    public record Field(String name, Expression value) {}

    /**
     * One of a scope's tables.
     *
     * @param key empty unless it is a table with a primary key
     * @param present true, but NULL where an outer join found no row of it
     */
    public record Source(String alias, List<Field> fields, List<Column> key, Expression present) {
        Source(String alias, List<Field> fields, List<Column> key) {
            this(alias, fields, key, Literal.TRUE);
        }
    }

    /** What a {@code FROM} item brings: the sources that may qualify a name, and the fields that need no qualifier. */
    public record Sources(List<Source> qualified, List<Field> bare) {
        public static final Sources NONE = new Sources(List.of(), List.of());

        public static Sources of(String alias, List<Column> columns) {
            return of(new Source(
                    alias,
                    columns.stream()
                            .map(column -> new Field(column.name(), column))
                            .toList(),
                    List.of()));
        }

        static Sources of(Source source) {
            return new Sources(List.of(source), source.fields());
        }

        public Sources and(Sources others) {
            for (Source other : others.qualified) {
                if (!other.alias.isEmpty() && qualified.stream().anyMatch(source -> source.alias.equals(other.alias))) {
                    throw Problem.DUPLICATE_ALIAS.with(other.alias);
                }
            }
            return new Sources(Lists.join(qualified, others.qualified), Lists.join(bare, others.bare));
        }
    }

    /** An item of {@code WITH}. */
    record Definition(int name, List<Column> columns) {}

    private Scope(@Nullable Scope outer, Sources sources) {
        this.outer = outer;
        this.sources = sources;
    }

    public static Scope root() {
        return new Scope(null, Sources.NONE);
    }

    public Scope inner(Sources own) {
        return new Scope(this, own);
    }

    Scope defining(String name, Definition definition) {
        Scope scope = inner(Sources.NONE);
        scope.definitions.put(name, definition);
        return scope;
    }

    Optional<Definition> definition(String name) {
        return levels().flatMap(level -> Stream.ofNullable(level.definitions.get(name)))
                .findFirst();
    }

    Sources sources() {
        return sources;
    }

    Collected collected() {
        return collected;
    }

    /** The innermost level that gives one of these columns; this one if there are none. */
    Scope owner(Set<Column> columns) {
        return levels().filter(level -> !Collections.disjoint(level.columns(), columns))
                .findFirst()
                .orElse(this);
    }

    Set<Column> columns() {
        return Reads.of(Stream.concat(
                        sources.bare.stream(), sources.qualified.stream().flatMap(source -> source.fields.stream()))
                .map(Field::value)
                .toList());
    }

    boolean hasOwn(String name) {
        return sources.bare.stream().anyMatch(field -> field.name.equals(name));
    }

    Expression resolve(Expr.Name name) {
        List<List<Field>> candidates = name.qualifier().isEmpty()
                ? levels().map(level -> level.sources.bare).toList()
                : List.of(fields(name.qualifier()));
        for (List<Field> fields : candidates) {
            Optional<Field> found = find(fields, name.last());
            if (found.isPresent()) {
                return found.get().value;
            }
        }
        List<String> known =
                candidates.stream().flatMap(List::stream).map(Field::name).toList();
        throw Problem.NO_SUCH_COLUMN.with(name).hint(Spelling.suggestion(name.last(), known));
    }

    static Optional<Field> find(List<Field> fields, String name) {
        return fields.stream().filter(field -> field.name.equals(name)).reduce((first, second) -> {
            throw Problem.AMBIGUOUS_COLUMN.with(name);
        });
    }

    /** What a star stands for. */
    List<Field> fields(List<String> qualifier) {
        if (qualifier.isEmpty()) {
            if (sources.qualified.isEmpty()) {
                throw Problem.SYNTAX.with("SELECT * with no tables specified is not valid");
            }
            return sources.bare;
        }
        return source(qualifier).fields;
    }

    Source source(List<String> qualifier) {
        String alias = qualifier.get(qualifier.size() - 1);
        List<Source> visible =
                levels().flatMap(level -> level.sources.qualified.stream()).toList();
        return visible.stream()
                .filter(source -> source.alias.equals(alias))
                .findFirst()
                .orElseThrow(() -> Problem.NO_SUCH_SOURCE
                        .with(alias)
                        .hint(Spelling.suggestion(
                                alias, visible.stream().map(Source::alias).toList())));
    }

    private Stream<Scope> levels() {
        List<Scope> levels = new ArrayList<>();
        for (Scope level = this; level != null; level = level.outer) {
            levels.add(level);
        }
        return levels.stream();
    }
}
