package org.agoradb.providers.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.JoinKeys;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.type.SqlType;

/** Writes one plan as a source's SQL, or throws {@link Inexact}. */
final class RemoteQuery {
    /** MariaDB nests no more than 63 queries. */
    private static final int MOST_OPERATORS = 40;

    /** Trino refuses to pick more rows than an integer counts. */
    private static final long LARGEST_LIMIT = Integer.MAX_VALUE;

    /** What a scan reads: its {@code FROM}, its columns, and the conditions that keep it to a range of the table. */
    record Table(String name, Map<Column, Field> fields, List<String> range) {
        Table within(List<String> other) {
            return new Table(name, fields, other);
        }
    }

    /** A query being put together. It is {@code simple} while its values can be repeated, and more conditions added. */
    private record Block(
            Map<Column, String> values,
            String from,
            List<String> where,
            String tail,
            boolean simple,
            Map<Column, Field> fields) {}

    private final Dialect dialect;
    private final RemoteExpressions expressions;
    private final Function<Scan, Table> tables;
    private int aliases;

    RemoteQuery(Dialect dialect, boolean comparesText, Function<Scan, Table> tables) {
        this.dialect = dialect;
        this.expressions = new RemoteExpressions(dialect, comparesText);
        this.tables = tables;
    }

    Question of(Operator plan) {
        Inexact.unless(plan.all(Operator.class).size() <= MOST_OPERATORS);
        Block top = block(plan);
        Block block = top.simple ? top : nested(top);
        return expressions.bound(text(
                block,
                plan.columns().stream()
                        .map(column -> dialect.result(requireNonNull(block.values.get(column)), column.type()))));
    }

    private Block block(Operator plan) {
        if (plan instanceof Scan scan) {
            Table table = tables.apply(scan);
            return new Block(
                    Maps.transformValues(table.fields, Field::exact), table.name, table.range, "", true, table.fields);
        } else if (plan instanceof Filter filter) {
            Block input = simple(filter.input());
            List<String> where = new ArrayList<>(input.where);
            for (Expression part : Conditions.conjuncts(filter.condition())) {
                expressions.shortcut(part, input.fields).ifPresent(where::add);
                where.add(expressions.sql(part, input.values));
            }
            return new Block(input.values, input.from, where, "", true, input.fields);
        } else if (plan instanceof Project project) {
            Block input = simple(project.input());
            Map<Column, String> values = new LinkedHashMap<>();
            Streams.forEachPair(
                    project.columns().stream(),
                    project.values().stream(),
                    (column, value) -> values.put(column, expressions.sql(value, input.values)));
            return new Block(
                    values,
                    input.from,
                    input.where,
                    "",
                    project.values().stream().allMatch(Column.class::isInstance),
                    input.fields);
        } else if (plan instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (plan instanceof Join join) {
            return join(join);
        } else if (plan instanceof Sort sort
                && sort.offset() == 0
                && sort.limit().isPresent()) {
            Inexact.unless(sort.limit().getAsLong() <= LARGEST_LIMIT);
            Block input = nested(block(sort.input()));
            sort.keys().forEach(key -> expressions.requireCompared(key.column().type()));
            String order = sort.keys().stream()
                    .map(key -> dialect.sortKey(name(key.column()), key))
                    .collect(joining(", "));
            return new Block(
                    input.values,
                    input.from,
                    List.of(),
                    (order.isEmpty() ? "" : " ORDER BY " + order) + " LIMIT "
                            + sort.limit().getAsLong(),
                    false,
                    Map.of());
        }
        throw Inexact.always();
    }

    /** Its keys must be names, as a source cannot see that two parameters are the same. */
    private Block aggregate(Aggregate aggregate) {
        Inexact.unless(
                aggregate.groupingSets().isEmpty() && !aggregate.columns().isEmpty());
        Block input = nested(block(aggregate.input()));
        Map<Column, String> values = new LinkedHashMap<>();
        for (Column key : aggregate.keys()) {
            expressions.requireCompared(key.type());
            values.put(key, name(key));
        }
        aggregate.measures().forEach(measure -> values.put(measure.column(), measure(measure, input.values)));
        String keys = aggregate.keys().stream()
                .map(key -> dialect.groupKey(name(key), key.type()))
                .collect(joining(", "));
        return new Block(values, input.from, List.of(), keys.isEmpty() ? "" : " GROUP BY " + keys, false, Map.of());
    }

    private String measure(Measure measure, Map<Column, String> columns) {
        Inexact.unless(measure.arguments().size() <= 1);
        Expression argument = measure.arguments().isEmpty()
                ? Literal.TRUE
                : measure.arguments().get(0);
        SqlType type = argument.type();
        String value = expressions.sql(argument, columns);
        if (measure.distinct()) {
            expressions.requireCompared(type);
        }
        switch (measure.function()) {
            case COUNT -> {}
            case MIN, MAX -> {
                expressions.requireCompared(type);
                Inexact.unless(!type.is(SqlType.Kind.BOOLEAN) && !type.is(SqlType.Kind.UUID));
            }
            case SUM -> {
                Inexact.unless(type.isExact() || type.is(SqlType.Kind.DOUBLE));
                // Their sum is a decimal in Agora, and would overflow in Trino.
                value = type.is(SqlType.Kind.BIGINT)
                        ? dialect.cast(value, SqlType.decimal(SqlType.BIGINT.precision(), 0))
                        : value;
            }
            default -> throw Inexact.always();
        }
        String counted = !measure.filter().equals(Literal.TRUE)
                ? "CASE WHEN " + expressions.sql(measure.filter(), columns) + " THEN " + value + " END"
                : measure.arguments().isEmpty() ? "*" : value;
        return measure.function() + "(" + (measure.distinct() ? "DISTINCT " : "") + counted + ")";
    }

    /** A product of two tables is smaller as two tables. */
    private Block join(Join join) {
        List<SqlType> keys =
                JoinKeys.of(join).left().stream().map(Expression::type).toList();
        Inexact.unless(join.kind() != Join.Kind.FULL && !keys.isEmpty() && dialect.joinsBy(join.kind(), keys));
        Block left = nested(block(join.left()));
        Block right = nested(block(join.right()));
        Map<Column, String> both = new LinkedHashMap<>(left.values);
        both.putAll(right.values);
        Inexact.unless(both.size() == left.values.size() + right.values.size());
        String on = expressions.sql(join.condition(), both);
        if (join.kind().keepsRightColumns()) {
            return new Block(
                    both,
                    left.from + " " + join.kind() + " JOIN " + right.from + " ON " + on,
                    List.of(),
                    "",
                    true,
                    Map.of());
        }
        String test = (join.kind() == Join.Kind.ANTI ? "NOT " : "") + "EXISTS (SELECT 1 FROM " + right.from + " WHERE "
                + on + ")";
        return new Block(left.values, left.from, List.of(test), "", true, Map.of());
    }

    private Block simple(Operator plan) {
        Block block = block(plan);
        return block.simple ? block : nested(block);
    }

    private Block nested(Block block) {
        String inner = text(
                block, block.values.entrySet().stream().map(value -> value.getValue() + " AS " + name(value.getKey())));
        aliases++;
        return new Block(
                Maps.toMap(block.values.keySet(), RemoteQuery::name),
                "(" + inner + ") AS t" + aliases,
                List.of(),
                "",
                true,
                Map.of());
    }

    private static String text(Block block, Stream<String> values) {
        String list = values.collect(joining(", "));
        return "SELECT " + (list.isEmpty() ? "1 AS one" : list) + " FROM " + block.from
                + (block.where.isEmpty() ? "" : " WHERE " + String.join(" AND ", block.where)) + block.tail;
    }

    private static String name(Column column) {
        return "c" + column.id();
    }
}
