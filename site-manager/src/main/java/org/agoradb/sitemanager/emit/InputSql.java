package org.agoradb.sitemanager.emit;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.type.SqlType;

/** Defines the relations under which a task reads its exchanges, once it is known how their rows are held. */
public final class InputSql {
    /** So few rows are as good as one to the order of joins. */
    public static final int FEW_ROWS = 100;

    private InputSql() {}

    public static String name(Receive input) {
        return "i" + input.exchange();
    }

    /** What goes before the task's query. */
    public static String with(List<String> definitions) {
        return definitions.isEmpty() ? "" : "WITH " + String.join(", ", definitions) + " ";
    }

    public static List<String> declarations(Receive input) {
        return IntStream.range(0, types(input).size())
                .mapToObj(i -> "c" + i + " " + DuckSql.type(types(input).get(i)))
                .toList();
    }

    public static String empty(Receive input) {
        return types(input).stream()
                .map(type -> DuckSql.cast("NULL", type))
                .collect(joining(", ", name(input) + " AS (SELECT ", " WHERE false)"));
    }

    /**
     * A stream can be read only once, so it is materialized. DuckDB would take it for one row when it picks a
     * join's build side, but a positional join is as long as its longer side.
     */
    public static String inStream(Receive input, String stream, long rows) {
        List<SqlType> types = types(input);
        List<String> names =
                IntStream.range(0, types.size()).mapToObj(i -> "c" + i).toList();
        // Arrow carries a UUID as its text.
        String values = IntStream.range(0, types.size())
                .mapToObj(i ->
                        types.get(i).is(SqlType.Kind.UUID) ? DuckSql.cast(names.get(i), types.get(i)) : names.get(i))
                .collect(joining(", "));
        return name(input) + " AS MATERIALIZED (SELECT " + values + " FROM " + stream + " AS s("
                + String.join(", ", names) + ")" + (rows > FEW_ROWS ? " POSITIONAL JOIN range(" + rows + "))" : ")");
    }

    /** Rows of no columns travel with one. */
    private static List<SqlType> types(Receive input) {
        return input.columns().isEmpty()
                ? List.of(SqlType.BOOLEAN)
                : input.columns().stream().map(Column::type).toList();
    }
}
