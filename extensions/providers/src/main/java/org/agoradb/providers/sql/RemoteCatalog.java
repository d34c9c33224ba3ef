package org.agoradb.providers.sql;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.providers.Changes;
import org.agoradb.sitemanager.source.Source;
import org.jspecify.annotations.Nullable;

/** What a source says of its own tables, and whether they are still as they were imported. */
final class RemoteCatalog {
    /** A column whose type changes under a query makes it fail, nearly always. This bounds the rest. */
    private static final Duration LIFE = Duration.ofSeconds(5);

    private static final int MOST_KEPT = 1000;

    /** Conditions on a table's key, of which each list has at most one. */
    record Range(List<String> from, List<String> below) {
        static final Range WHOLE = new Range(List.of(), List.of());

        /** The conditions for it and all up to a later one. */
        List<String> through(Range last) {
            return Stream.concat(from.stream(), last.below.stream()).toList();
        }
    }

    /** A column, with its name at the source. */
    record Named(String original, Field field) {}

    private final String name;
    private final Dialect dialect;
    private final Dialect.Asker source;
    private final Cache<Foreign, Map<String, Named>> known =
            Caffeine.newBuilder().maximumSize(MOST_KEPT).expireAfterWrite(LIFE).build();

    RemoteCatalog(String name, Dialect dialect, Dialect.Asker source) {
        this.name = name;
        this.dialect = dialect;
        this.source = source;
    }

    List<Source.Shape> shapes(String schema) {
        Map<String, Map<String, Named>> tables = columns(schema, "");
        Map<String, String> names = names(tables.keySet());
        return tables.entrySet().stream()
                .map(table -> new Source.Shape(
                        requireNonNull(names.get(table.getKey())), table.getKey(), types(table.getValue()), List.of()))
                .toList();
    }

    /** By their names in Agora. It has all those that the table was imported with, of the same types. */
    Map<String, Named> columns(TableDefinition table) {
        Foreign origin = table.foreign().orElseThrow();
        Map<String, Named> columns = known.getIfPresent(origin);
        if (columns == null || Changes.between(table, types(columns)).isPresent()) {
            columns = columns(origin.schema(), origin.table()).getOrDefault(origin.table(), Map.of());
            Changes.require(name, table, types(columns));
            known.put(origin, columns);
        }
        return columns;
    }

    /** Throws if the table has changed, however lately. */
    void recheck(TableDefinition table) {
        known.invalidate(table.foreign().orElseThrow());
        Map<String, Named> unused = columns(table);
    }

    RemoteQuery.Table read(Scan scan, TableDefinition table) {
        Map<String, Named> columns = columns(table);
        Map<Column, Field> fields = new LinkedHashMap<>();
        Streams.forEachPair(
                scan.columns().stream(),
                scan.columnIds().stream(),
                (column, id) -> fields.put(
                        column,
                        requireNonNull(columns.get(table.column(id).name())).field()));
        return new RemoteQuery.Table(dialect.table(table.foreign().orElseThrow()), fields, List.of());
    }

    FragmentStatistics measure(TableDefinition table) {
        Foreign origin = table.foreign().orElseThrow();
        Map<String, Named> columns = columns(table);
        Dialect.Figures figures = dialect.figures(origin, source)
                .orElseGet(() -> new Dialect.Figures(
                        Long.parseLong(String.valueOf(source.ask("SELECT count(*) FROM " + dialect.table(origin))
                                .get(0)
                                .get(0))),
                        Map.of(),
                        Map.of()));
        Map<Integer, FragmentStatistics.ColumnStatistics> statistics = new HashMap<>();
        for (ColumnDefinition column : table.columns()) {
            String original = requireNonNull(columns.get(column.name())).original();
            Optional.ofNullable(figures.distinct().get(original))
                    .ifPresent(distinct -> statistics.put(
                            column.id(),
                            new FragmentStatistics.ColumnStatistics(
                                    distinct, figures.nulls().getOrDefault(original, 0L), 0, null, null)));
        }
        long width = table.columns().stream()
                .mapToLong(column -> column.type().typicalBytes())
                .sum();
        return new FragmentStatistics(figures.rows(), LongMath.saturatedMultiply(figures.rows(), width), statistics);
    }

    /** Cuts a table into parts by its primary key, if that begins with an integer. */
    List<Range> ranges(TableDefinition table, int parts) {
        Foreign origin = table.foreign().orElseThrow();
        List<@Nullable String> leading = dialect.leadingKey().stream()
                .flatMap(sql -> source.ask(sql, origin.schema(), origin.table()).stream())
                .findFirst()
                .orElse(List.of());
        Optional<String> key = columns(table).values().stream()
                .filter(column -> leading.contains(column.original())
                        && column.field().type().isExact()
                        && column.field().type().scale() == 0)
                .map(column -> column.field().raw())
                .findFirst();
        List<@Nullable String> ends = key.map(
                        raw -> source.ask("SELECT min(" + raw + "), max(" + raw + ") FROM " + dialect.table(origin))
                                .get(0))
                .orElse(List.of());
        if (key.isEmpty() || ends.get(0) == null) {
            return List.of(Range.WHOLE);
        }
        BigInteger least = new BigInteger(String.valueOf(ends.get(0)));
        BigInteger step =
                new BigInteger(String.valueOf(ends.get(1))).subtract(least).divide(BigInteger.valueOf(parts));
        IntFunction<BigInteger> bound = part -> least.add(step.multiply(BigInteger.valueOf(part)));
        return IntStream.range(0, parts)
                .mapToObj(part -> new Range(
                        part == 0 ? List.of() : List.of(key.get() + " >= " + bound.apply(part)),
                        part == parts - 1 ? List.of() : List.of(key.get() + " < " + bound.apply(part + 1))))
                .toList();
    }

    private static Map<String, SqlType> types(Map<String, Named> columns) {
        return Maps.transformValues(columns, column -> column.field().type());
    }

    /** Of one table, or with no name of all. */
    private Map<String, Map<String, Named>> columns(String schema, String table) {
        Map<String, Map<String, Field>> tables = new LinkedHashMap<>();
        for (List<@Nullable String> row : source.ask(dialect.columns(), schema, table, table)) {
            String column = String.valueOf(row.get(1));
            tables.computeIfAbsent(String.valueOf(row.get(0)), unused -> new LinkedHashMap<>())
                    .put(column, dialect.field(dialect.quoted(column), Field.Spelling.of(String.valueOf(row.get(2)))));
        }
        return ImmutableMap.copyOf(Maps.transformValues(tables, fields -> {
            Map<String, Named> columns = new LinkedHashMap<>();
            names(fields.keySet())
                    .forEach((original, own) ->
                            columns.put(own, new Named(original, requireNonNull(fields.get(original)))));
            return columns;
        }));
    }

    /** Names that differ only in case keep it. */
    private Map<String, String> names(Set<String> originals) {
        Multiset<String> folded =
                HashMultiset.create(originals.stream().map(Ascii::toLowerCase).toList());
        return Maps.toMap(
                originals,
                original -> dialect.ignoresCase() && folded.count(Ascii.toLowerCase(original)) == 1
                        ? Ascii.toLowerCase(original)
                        : original);
    }
}
