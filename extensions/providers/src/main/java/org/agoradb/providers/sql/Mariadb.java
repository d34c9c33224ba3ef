package org.agoradb.providers.sql;

import com.zaxxer.hikari.HikariConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.type.SqlType;

/** MariaDB, which by default ignores case and trailing blanks, has zero dates, and lets most arithmetic overflow silently. */
record Mariadb() implements Dialect {
    private static final String EXACT = "utf8mb4_nopad_bin";

    /** It sorts by no more than the first {@code max_sort_length} bytes, and a character takes up to four. */
    private static final int LONGEST_SORTED = 255;

    private static final int MOST_DIGITS = 65;
    private static final int MOST_DECIMALS = 30;

    @Override
    public void configure(HikariConfig pool, Duration connecting) {
        pool.addDataSourceProperty("connectTimeout", String.valueOf(connecting.toMillis()));
        // The server could otherwise ask for any of this site's files.
        pool.addDataSourceProperty("allowLocalInfile", "false");
        pool.addDataSourceProperty("tinyInt1isBit", "false");
        pool.setConnectionInitSql(
                "SET NAMES utf8mb4 COLLATE " + EXACT
                        + ", sql_mode = '', time_zone = '+00:00', tx_read_only = 1, max_sort_length = 1024, sql_select_limit = 18446744073709551615, join_cache_level = greatest(@@join_cache_level, 4)");
    }

    @Override
    public String columns() {
        return "SELECT table_name, column_name, column_type FROM information_schema.columns WHERE table_schema = ? AND (table_name = ? OR ? = '') ORDER BY table_name, ordinal_position";
    }

    @Override
    public Field field(String raw, Field.Spelling type) {
        String words = type.words().replace(" zerofill", "");
        return switch (words) {
            case "tinyint" -> type.number(0, 0) == 1 ? truth(raw) : Field.plain(SqlType.SMALLINT, raw);
            case "bit" -> type.number(0, 1) == 1 ? truth(raw) : unsigned(SqlType.decimal(20, 0), raw);
            case "smallint" -> Field.plain(SqlType.SMALLINT, raw);
            case "mediumint", "int" -> Field.plain(SqlType.INTEGER, raw);
            case "bigint" -> Field.plain(SqlType.BIGINT, raw);
            case "tinyint unsigned" -> unsigned(SqlType.SMALLINT, raw);
            case "smallint unsigned", "mediumint unsigned" -> unsigned(SqlType.INTEGER, raw);
            case "int unsigned" -> unsigned(SqlType.BIGINT, raw);
            case "bigint unsigned" -> unsigned(SqlType.decimal(20, 0), raw);
            case "year" -> new Field(SqlType.SMALLINT, raw, cast(raw, SqlType.SMALLINT), Field.Shortcut.NONE);
            case "decimal", "decimal unsigned" ->
                type.decimal()
                        .map(declared -> words.equals("decimal") ? Field.plain(declared, raw) : unsigned(declared, raw))
                        .orElseGet(() -> new Field(
                                SqlType.NUMERIC,
                                raw,
                                "round(" + raw + ", " + SqlType.NUMERIC.scale() + ")",
                                Field.Shortcut.NONE));
            case "float", "float unsigned" -> Field.plain(SqlType.REAL, raw);
            case "double", "double unsigned" ->
                new Field(SqlType.DOUBLE, raw, "CAST(" + raw + " AS DOUBLE)", Field.Shortcut.NONE);
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> Field.plain(SqlType.BYTEA, raw);
            case "date" -> dated(SqlType.DATE, raw);
            case "datetime" -> dated(SqlType.TIMESTAMP, raw);
            case "timestamp" -> dated(SqlType.TIMESTAMPTZ, raw);
            case "time" -> Field.plain(SqlType.TIME, raw);
            case "uuid" -> asText(SqlType.UUID, raw, Field.Shortcut.NONE);
            case "char" -> asText(type.sized(SqlType.Kind.CHAR), raw, Field.Shortcut.ASCII_EQUALITY);
            case "varchar" -> asText(type.sized(SqlType.Kind.VARCHAR), raw, Field.Shortcut.ASCII_EQUALITY);
            case "tinytext", "text", "mediumtext", "longtext" ->
                asText(SqlType.TEXT, raw, Field.Shortcut.ASCII_EQUALITY);
            case "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection" ->
                new Field(SqlType.TEXT, raw, converted("ST_AsText(" + raw + ")"), Field.Shortcut.NONE);
            default -> asText(SqlType.TEXT, raw, Field.Shortcut.NONE);
        };
    }

    private static Field truth(String raw) {
        return new Field(SqlType.BOOLEAN, raw, "(" + raw + " <> 0)", Field.Shortcut.NONE);
    }

    /** A difference of unsigned numbers cannot be negative. */
    private Field unsigned(SqlType type, String raw) {
        return new Field(type, raw, cast(raw, type), Field.Shortcut.ANY_COMPARISON);
    }

    private static Field dated(SqlType type, String raw) {
        return new Field(
                type,
                raw,
                "CASE WHEN month(" + raw + ") * day(" + raw + ") > 0 THEN " + raw + " END",
                Field.Shortcut.ANY_COMPARISON);
    }

    private static Field asText(SqlType type, String raw, Field.Shortcut shortcut) {
        return new Field(type, raw, converted(raw), shortcut);
    }

    private static String converted(String sql) {
        return "(CONVERT(" + sql + " USING utf8mb4) COLLATE " + EXACT + ")";
    }

    @Override
    public Optional<String> leadingKey() {
        return Optional.of(
                "SELECT column_name FROM information_schema.statistics WHERE table_schema = ? AND table_name = ? AND index_name = 'PRIMARY' AND seq_in_index = 1");
    }

    /** It knows the distinct values only of what leads an index. A view has no count, and a table just filled has 0. */
    @Override
    public Optional<Figures> figures(Foreign table, Asker source) {
        String where = " WHERE table_schema = ? AND table_name = ?";
        Map<String, Long> distinct = new HashMap<>();
        source.ask(
                        "SELECT column_name, cardinality FROM information_schema.statistics" + where
                                + " AND seq_in_index = 1 AND cardinality > 0",
                        table.schema(),
                        table.table())
                .forEach(index ->
                        distinct.put(String.valueOf(index.get(0)), Long.valueOf(String.valueOf(index.get(1)))));
        return source
                .ask(
                        "SELECT table_rows FROM information_schema.tables" + where + " AND table_rows > 0",
                        table.schema(),
                        table.table())
                .stream()
                .findFirst()
                .map(rows -> new Figures(Long.parseLong(String.valueOf(rows.get(0))), distinct, Map.of()));
    }

    @Override
    public boolean ignoresCase() {
        return true;
    }

    @Override
    public String quoted(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public String cast(String sql, SqlType type) {
        String name = type.isInteger()
                ? "SIGNED"
                : type.isDecimal() ? "DECIMAL(" + type.precision() + ", " + type.scale() + ")" : "DATETIME(6)";
        Inexact.unless(type.scale() <= MOST_DECIMALS);
        return "CAST(" + sql + " AS " + name + ")";
    }

    @Override
    public String literal(String text, SqlType type) {
        return switch (type.kind()) {
            case DATE -> "DATE '" + text + "'";
            case TIME -> "TIME '" + text + "'";
            case TIMESTAMP, TIMESTAMPTZ -> "TIMESTAMP '" + text + "'";
            case UUID -> "'" + text + "'";
            case DOUBLE -> "CAST('" + text + "' AS DOUBLE)";
            case DECIMAL, NUMERIC -> cast(text, type);
            default -> "(" + text + ")";
        };
    }

    /** It prints only six digits of a float. */
    @Override
    public String result(String sql, SqlType type) {
        return type.is(SqlType.Kind.REAL) ? "CAST(" + sql + " AS DOUBLE)" : sql;
    }

    /** It computes every integer in 64 bits, and so fails only where a BIGINT would. */
    @Override
    public String arithmetic(String sql, SqlType type, int digits) {
        Inexact.unless(
                type.isInteger()
                        ? type.is(SqlType.Kind.BIGINT)
                        : digits <= MOST_DIGITS && type.scale() <= MOST_DECIMALS);
        return sql;
    }

    @Override
    public boolean compares(SqlType type) {
        return Dialect.super.compares(type) && !type.is(SqlType.Kind.REAL);
    }

    /** It may group by sorting, which would take long texts that begin alike for the same. */
    @Override
    public String groupKey(String sql, SqlType type) {
        return isLong(type) ? sql + ", SHA2(" + sql + ", 256)" : sql;
    }

    @Override
    public String sortKey(String sql, SortKey key) {
        Inexact.unless(!isLong(key.column().type()));
        return sql + " IS NULL" + (key.nullsFirst() ? " DESC, " : ", ") + sql + (key.descending() ? " DESC" : "");
    }

    /** No index or hash serves a key that has been converted. */
    @Override
    public boolean joinsBy(Join.Kind kind, List<SqlType> keys) {
        return keys.stream().anyMatch(SqlType::isExact);
    }

    private static boolean isLong(SqlType type) {
        return type.isText() && (type.precision() == 0 || type.precision() > LONGEST_SORTED);
    }
}
