package org.agoradb.providers.sql;

import com.zaxxer.hikari.HikariConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Trino, over the catalog that the URL names. Its decimals stop at 38 digits, and its NaN is in no order. */
record Trino() implements Dialect {
    @Override
    public void configure(HikariConfig pool, Duration connecting) {
        pool.addDataSourceProperty("source", "Agora");
        pool.addDataSourceProperty("timezone", "UTC");
        // Otherwise a statement with parameters takes two queries.
        pool.addDataSourceProperty("explicitPrepare", "false");
    }

    @Override
    public String columns() {
        return "SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = ? AND (table_name = ? OR ? = '') ORDER BY table_name, ordinal_position";
    }

    @Override
    public Field field(String raw, Field.Spelling type) {
        return switch (type.words()) {
            case "boolean" -> Field.plain(SqlType.BOOLEAN, raw);
            case "tinyint" -> converted(SqlType.SMALLINT, raw, cast(raw, SqlType.SMALLINT));
            case "smallint" -> Field.plain(SqlType.SMALLINT, raw);
            case "integer" -> Field.plain(SqlType.INTEGER, raw);
            case "bigint" -> Field.plain(SqlType.BIGINT, raw);
            case "decimal" ->
                type.decimal()
                        .map(declared -> Field.plain(declared, raw))
                        .orElseGet(() -> converted(SqlType.NUMERIC, raw, cast(raw, SqlType.NUMERIC)));
            case "real" -> Field.plain(SqlType.REAL, raw);
            case "double" -> Field.plain(SqlType.DOUBLE, raw);
            case "varbinary" -> Field.plain(SqlType.BYTEA, raw);
            case "uuid" -> converted(SqlType.UUID, raw, "CAST(" + raw + " AS varchar)");
            case "date" -> Field.plain(SqlType.DATE, raw);
            case "time" -> rounded(SqlType.TIME, raw, type, "time(6)");
            case "timestamp" -> rounded(SqlType.TIMESTAMP, raw, type, "timestamp(6)");
            case "timestamp with time zone" -> rounded(SqlType.TIMESTAMPTZ, raw, type, "timestamp(6) with time zone");
            case "char" -> converted(type.sized(SqlType.Kind.CHAR), raw, "rtrim(CAST(" + raw + " AS varchar), ' ')");
            case "varchar" ->
                Field.plain(type.numbers().isEmpty() ? SqlType.TEXT : type.sized(SqlType.Kind.VARCHAR), raw);
            default ->
                converted(
                        SqlType.TEXT,
                        raw,
                        type.words().matches("(?s)json|(array|map|row)\\b.*")
                                ? "json_format(CAST(" + raw + " AS json))"
                                : "CAST(" + raw + " AS varchar)");
        };
    }

    private static Field rounded(SqlType to, String raw, Field.Spelling type, String name) {
        return type.number(0, 0) <= SqlType.FRACTION_DIGITS
                ? Field.plain(to, raw)
                : converted(to, raw, "CAST(" + raw + " AS " + name + ")");
    }

    private static Field converted(SqlType type, String raw, String exact) {
        return new Field(type, raw, exact, Field.Shortcut.NONE);
    }

    /** It reads in parallel by itself. */
    @Override
    public Optional<String> leadingKey() {
        return Optional.empty();
    }

    /** A row for each column has its name, size, distinct values and share of NULLs; the last has only the count of rows. */
    @Override
    public Optional<Figures> figures(Foreign table, Asker source) {
        List<List<@Nullable String>> lines = source.ask("SHOW STATS FOR " + table(table));
        return number(lines.get(lines.size() - 1).get(4)).map(rows -> {
            Map<String, Long> distinct = new HashMap<>();
            Map<String, Long> nulls = new HashMap<>();
            for (List<@Nullable String> column : lines.subList(0, lines.size() - 1)) {
                number(column.get(2))
                        .ifPresent(values -> distinct.put(String.valueOf(column.get(0)), Math.round(values)));
                number(column.get(3))
                        .ifPresent(share -> nulls.put(String.valueOf(column.get(0)), Math.round(share * rows)));
            }
            return new Figures(Math.round(rows), distinct, nulls);
        });
    }

    private static Optional<Double> number(@Nullable String text) {
        return Optional.ofNullable(text).map(Double::valueOf);
    }

    @Override
    public String cast(String sql, SqlType type) {
        String name = switch (type.kind()) {
            case DECIMAL, NUMERIC -> "decimal(" + type.precision() + ", " + type.scale() + ")";
            case TIMESTAMP -> "timestamp(6)";
            case TIMESTAMPTZ -> "timestamp(6) with time zone";
            default -> type.kind().name();
        };
        return "CAST(" + sql + " AS " + name + ")";
    }

    @Override
    public String literal(String text, SqlType type) {
        return switch (type.kind()) {
            case TIME -> "TIME '" + text + "'";
            case TIMESTAMPTZ -> "TIMESTAMP '" + text + " UTC'";
            case UUID -> "'" + text + "'";
            default -> cast("'" + text + "'", type);
        };
    }

    /** The driver would take a date before 1582 for one of the Julian calendar. */
    @Override
    public String result(String sql, SqlType type) {
        return switch (type.kind()) {
            case TIMESTAMPTZ -> "CAST(CAST(at_timezone(" + sql + ", 'UTC') AS timestamp(6)) AS varchar)";
            case DATE, TIME, TIMESTAMP -> "CAST(" + sql + " AS varchar)";
            default -> sql;
        };
    }

    /** Past 38 digits it gives up decimals to keep the whole digits. */
    @Override
    public String arithmetic(String sql, SqlType type, int digits) {
        Inexact.unless(type.isInteger() || digits <= SqlType.MAX_DIGITS);
        return sql;
    }

    @Override
    public String comparedDouble(String comparison, String value, ScalarFunction function) {
        boolean metByGreatest = function == ScalarFunction.GREATER || function == ScalarFunction.GREATER_OR_EQUAL;
        return metByGreatest ? "(" + comparison + " OR is_nan(" + value + "))" : comparison;
    }

    @Override
    public boolean compares(SqlType type) {
        return Dialect.super.compares(type) && !type.isFloat();
    }

    /** It takes only some correlated subqueries. */
    @Override
    public boolean joinsBy(Join.Kind kind, List<SqlType> keys) {
        return kind.keepsRightColumns();
    }
}
