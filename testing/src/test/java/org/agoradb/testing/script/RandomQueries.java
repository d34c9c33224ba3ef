package org.agoradb.testing.script;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.agoradb.testing.script.RandomTables.Field;
import org.agoradb.testing.script.RandomTables.Kind;

/** Valid queries and changes over {@link RandomTables} that cannot fail and that have exactly one right answer. */
final class RandomQueries {
    record Query(String sql, boolean ordered) {}

    private final Random random;
    private int aliases;

    RandomQueries(Random random) {
        this.random = random;
    }

    Query next() {
        aliases = 0;
        if (random.nextInt(10) == 0) {
            return new Query(change(), false);
        }
        String sql = switch (random.nextInt(8)) {
            case 0 ->
                select(1)
                        + oneOf(" UNION ", " UNION ALL ", " INTERSECT ", " EXCEPT ", " EXCEPT ALL ", " INTERSECT ALL ")
                        + select(1);
            case 1 -> "WITH w AS (" + select(1) + ") SELECT x.* FROM w x JOIN w y ON x.a = y." + oneOf("a", "b");
            default -> select(2);
        };
        boolean ordered = random.nextInt(3) == 0;
        return new Query(ordered ? sql + orderAndLimit() : sql, ordered);
    }

    /** Later queries see its effect, and often it moves rows between fragments. */
    private String change() {
        List<String> scope = new ArrayList<>();
        String table = source(scope, 0);
        String where = " WHERE " + condition(scope, 1);
        if (random.nextInt(4) == 0) {
            return "DELETE FROM " + table + where + " AND " + condition(scope, 1) + " RETURNING *";
        }
        Field field = field(null);
        String value = random.nextBoolean() ? field.draw(random) : column(scope, field.kind());
        return "UPDATE " + table + " SET " + field.name() + " = " + value + where + " RETURNING *";
    }

    /** Its columns have a table's names and kinds, so that it can stand wherever a table can. */
    private String select(int depth) {
        List<String> scope = new ArrayList<>();
        String from = " FROM " + from(scope, depth);
        String where = random.nextInt(3) == 0 ? "" : " WHERE " + condition(scope, depth);
        if (random.nextInt(3) == 0) {
            return grouped(scope, from + where);
        }
        return "SELECT " + oneOf("", "", "", "DISTINCT ")
                + columns(field -> field.name().equals("b") ? computed(scope, depth) : value(scope, field)) + from
                + where;
    }

    private String grouped(List<String> scope, String source) {
        Map<Field, String> keys = new LinkedHashMap<>();
        for (int i = random.nextInt(3); i > 0; i--) {
            Field field =
                    RandomTables.FIELDS.get(random.nextBoolean() ? 0 : random.nextInt(RandomTables.FIELDS.size()));
            keys.put(field, oneOf(scope) + "." + field.name());
        }
        String grouping = keys.isEmpty()
                ? ""
                : " GROUP BY "
                        + oneOf("%s", "%s", "%s", "ROLLUP (%s)", "CUBE (%s)")
                                .formatted(String.join(", ", keys.values()));
        String having = random.nextInt(4) == 0 ? " HAVING count(*) " + comparison() + " " + random.nextInt(4) : "";
        return "SELECT " + columns(field -> keys.containsKey(field) ? keys.get(field) : aggregate(scope, field.kind()))
                + source + grouping + having;
    }

    private String aggregate(List<String> scope, Kind kind) {
        String call = kind == Kind.NUMBER
                ? oneOf(
                        "count(*)",
                        "count(%s)",
                        "sum(%s)",
                        "min(%s)",
                        "max(%s)",
                        "count(DISTINCT %s)",
                        "sum(DISTINCT %s)",
                        "avg(%s)")
                : oneOf("min(%s)", "max(%s)");
        String filtered = call.formatted(column(scope, kind))
                + (random.nextInt(8) == 0 ? " FILTER (WHERE " + condition(scope, 0) + ")" : "");
        return call.startsWith("avg") ? "round(" + filtered + ", 2)" : filtered;
    }

    private String from(List<String> scope, int depth) {
        StringBuilder from = new StringBuilder(source(scope, depth));
        for (int joins = random.nextInt(depth + 1); joins > 0; joins--) {
            List<String> left = List.copyOf(scope);
            if (random.nextInt(8) == 0) {
                from.append(oneOf(" JOIN", " LEFT JOIN"))
                        .append(lateral(scope, depth))
                        .append(" ON true");
                continue;
            }
            String right = source(scope, depth);
            String kind = oneOf(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
            from.append(kind).append(right).append(" ON ").append(link(left, scope.subList(left.size(), scope.size())));
            if (random.nextInt(3) == 0) {
                from.append(" AND ").append(condition(scope, 0));
            }
        }
        return from.toString();
    }

    private String lateral(List<String> scope, int depth) {
        boolean aggregated = random.nextBoolean();
        String inner = subquery(
                scope, depth, own -> columns(field -> aggregated ? aggregate(own, field.kind()) : value(own, field)));
        scope.add("x" + ++aliases);
        return " LATERAL (" + inner + (aggregated || random.nextBoolean() ? "" : orderAndLimit()) + ") x" + aliases;
    }

    private String source(List<String> scope, int depth) {
        String source = depth > 0 && random.nextInt(5) == 0
                ? "(" + select(depth - 1) + (random.nextInt(4) == 0 ? orderAndLimit() : "") + ")"
                : oneOf(RandomTables.NAMES);
        scope.add("x" + ++aliases);
        return source + " x" + aliases;
    }

    private String link(List<String> left, List<String> right) {
        Kind kind = kind();
        return random.nextBoolean()
                ? oneOf(left) + ".a = " + oneOf(right) + ".a"
                : column(left, kind) + " = " + column(right, kind);
    }

    private String condition(List<String> scope, int depth) {
        Kind kind = kind();
        String column = column(scope, kind);
        String not = oneOf(" ", " NOT ");
        return switch (random.nextInt(depth > 0 ? 14 : 9)) {
            case 0, 1 -> column + " " + comparison() + " " + literal(kind);
            case 2 -> column + " " + comparison() + " " + column(scope, kind);
            case 3 -> column + " IS" + not + "NULL";
            case 4 ->
                column + not + "IN (" + literal(kind) + ", " + (random.nextInt(6) == 0 ? "NULL" : literal(kind)) + ")";
            case 5 -> column + not + "BETWEEN " + literal(kind) + " AND " + literal(kind);
            case 6 -> column + " IS" + not + "DISTINCT FROM " + literal(kind);
            case 7, 8 ->
                oneOf("(", "(", "NOT (") + condition(scope, depth) + oneOf(" AND ", " OR ") + condition(scope, depth)
                        + ")";
            case 9, 10 -> not.stripLeading() + "EXISTS " + subquery(scope, depth, inner -> "1");
            case 11 -> column + not + "IN " + subquery(scope, depth, inner -> column(inner, kind));
            case 12 ->
                column + " " + comparison() + oneOf(" ANY ", " ALL ")
                        + subquery(scope, depth, inner -> column(inner, kind));
            default -> column + " " + comparison() + " " + subquery(scope, depth, inner -> aggregate(inner, kind));
        };
    }

    private String subquery(List<String> outer, int depth, Function<List<String>, String> output) {
        List<String> inner = new ArrayList<>();
        String from = source(inner, depth - 1);
        List<String> both = Stream.concat(outer.stream(), inner.stream()).toList();
        String where = switch (random.nextInt(5)) {
            case 0 -> condition(inner, depth - 1);
            case 1 -> condition(both, depth - 1);
            case 2 -> link(outer, inner) + " AND " + condition(both, depth - 1);
            default -> link(outer, inner);
        };
        return "(SELECT " + output.apply(inner) + " FROM " + from + " WHERE " + where + ")";
    }

    private String computed(List<String> scope, int depth) {
        String number = column(scope, Kind.NUMBER);
        return switch (random.nextInt(depth > 0 ? 8 : 7)) {
            case 0 -> number + oneOf(" + ", " - ", " * ") + column(scope, Kind.NUMBER);
            case 1 -> "CASE WHEN " + condition(scope, depth) + " THEN " + number + " ELSE 1 END";
            case 2 ->
                oneOf("rank()", "dense_rank()", "count(*)", "sum(" + number + ")") + " OVER ("
                        + oneOf("", "PARTITION BY " + column(scope, kind())) + " ORDER BY " + column(scope, kind())
                        + ")";
            case 7 -> subquery(scope, depth, inner -> aggregate(inner, Kind.NUMBER));
            default -> number;
        };
    }

    private String value(List<String> scope, Field field) {
        String column = oneOf(scope) + "." + field.name();
        return random.nextInt(8) == 0 ? "coalesce(" + column + ", " + field.draw(random) + ")" : column;
    }

    /** Orders by every column, so that rows that tie are the same row. */
    private String orderAndLimit() {
        List<Integer> positions = new ArrayList<>(List.of(1, 2, 3, 4, 5));
        Collections.shuffle(positions, random);
        return positions.stream()
                        .map(position -> position + oneOf("", " DESC", " NULLS FIRST", " DESC NULLS LAST"))
                        .collect(joining(", ", " ORDER BY ", ""))
                + oneOf("", " LIMIT 5", " LIMIT 3 OFFSET 2", " OFFSET 4");
    }

    private String columns(Function<Field, String> value) {
        return RandomTables.FIELDS.stream()
                .map(field -> value.apply(field) + " AS " + field.name())
                .collect(joining(", "));
    }

    private Kind kind() {
        return field(null).kind();
    }

    private String column(List<String> scope, Kind kind) {
        return oneOf(scope) + "." + field(kind).name();
    }

    private String literal(Kind kind) {
        return field(kind).draw(random);
    }

    /** Of any kind, if none is given. */
    private Field field(Kind kind) {
        return oneOf(RandomTables.FIELDS.stream()
                .filter(field -> kind == null || field.kind() == kind)
                .toList());
    }

    private String comparison() {
        return oneOf("=", "<>", "<", "<=", ">", ">=");
    }

    private String oneOf(String... choices) {
        return oneOf(List.of(choices));
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
