package org.agoradb.providers.sql;

import com.zaxxer.hikari.HikariConfig;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, whose meaning Agora's SQL has, but for collations. */
record Postgresql() implements Dialect {
    @Override
    public void configure(HikariConfig pool, Duration connecting) {
        // Rows come in parts only within a transaction.
        pool.setAutoCommit(false);
        pool.setReadOnly(true);
        pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        pool.addDataSourceProperty("ApplicationName", "Agora");
        pool.addDataSourceProperty("connectTimeout", String.valueOf(connecting.toSeconds()));
        pool.addDataSourceProperty("prepareThreshold", "0");
        pool.addDataSourceProperty("adaptiveFetch", "true");
        pool.addDataSourceProperty("maxResultBuffer", "64M");
        pool.addDataSourceProperty("adaptiveFetchMaximum", "5000");
    }

    /** Only the columns that it may read are shown. */
    @Override
    public String columns() {
        return """
                SELECT c.relname, a.attname,
                  CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE format_type(t.oid, a.atttypmod) END
                FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid JOIN pg_namespace n ON n.oid = c.relnamespace
                  JOIN pg_type t ON t.oid = a.atttypid
                WHERE n.nspname = ? AND (c.relname = ? OR ? = '') AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
                  AND a.attnum > 0 AND NOT a.attisdropped AND has_column_privilege(c.oid, a.attnum, 'SELECT')
                ORDER BY c.relname, a.attnum""";
    }

    /** In any other encoding the order of bytes is not that of code points, and a constant may not be had at all. */
    @Override
    public boolean comparesText(Asker source) {
        return source.ask("SELECT getdatabaseencoding()").get(0).contains("UTF8");
    }

    @Override
    public Field field(String raw, Field.Spelling type) {
        return switch (type.words()) {
            case "boolean" -> Field.plain(SqlType.BOOLEAN, raw);
            case "smallint" -> Field.plain(SqlType.SMALLINT, raw);
            case "integer" -> Field.plain(SqlType.INTEGER, raw);
            case "bigint" -> Field.plain(SqlType.BIGINT, raw);
            case "numeric" ->
                type.decimal()
                        .map(declared -> Field.plain(declared, raw))
                        .orElseGet(() -> new Field(
                                SqlType.NUMERIC,
                                raw,
                                "round(" + raw + ", " + SqlType.NUMERIC.scale() + ")",
                                Field.Shortcut.NONE));
            case "real" -> Field.plain(SqlType.REAL, raw);
            case "double precision" -> Field.plain(SqlType.DOUBLE, raw);
            case "bytea" -> Field.plain(SqlType.BYTEA, raw);
            case "uuid" -> Field.plain(SqlType.UUID, raw);
            case "date" -> Field.plain(SqlType.DATE, raw);
            case "time without time zone" -> Field.plain(SqlType.TIME, raw);
            case "timestamp without time zone" -> Field.plain(SqlType.TIMESTAMP, raw);
            case "timestamp with time zone" -> Field.plain(SqlType.TIMESTAMPTZ, raw);
            case "character" -> asText(type.sized(SqlType.Kind.CHAR), raw, Field.Shortcut.ASCII_EQUALITY);
            case "character varying" -> asText(type.sized(SqlType.Kind.VARCHAR), raw, Field.Shortcut.ASCII_EQUALITY);
            case "text", "citext" -> asText(SqlType.TEXT, raw, Field.Shortcut.ASCII_EQUALITY);
            default -> asText(SqlType.TEXT, raw, Field.Shortcut.NONE);
        };
    }

    private Field asText(SqlType type, String raw, Field.Shortcut shortcut) {
        return new Field(type, raw, text(raw), shortcut);
    }

    @Override
    public Optional<String> leadingKey() {
        return Optional.of("""
                SELECT a.attname FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid JOIN pg_namespace n ON n.oid = c.relnamespace
                  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[0]
                WHERE n.nspname = ? AND c.relname = ? AND i.indisprimary""");
    }

    /** Its planner's estimate holds for views too, and for tables that have grown since they were analysed. */
    @Override
    public Optional<Figures> figures(Foreign table, Asker source) {
        OptionalLong estimate = estimate(new Question("SELECT 1 FROM " + table(table), List.of()), source);
        if (estimate.isEmpty()) {
            return Optional.empty();
        }
        long rows = estimate.getAsLong();
        Map<String, Long> distinct = new HashMap<>();
        Map<String, Long> nulls = new HashMap<>();
        for (List<@Nullable String> column : source.ask(
                "SELECT attname, n_distinct, null_frac FROM pg_stats WHERE schemaname = ? AND tablename = ?",
                table.schema(),
                table.table())) {
            // A negative count is a share of the rows.
            double values = Double.parseDouble(String.valueOf(column.get(1)));
            distinct.put(String.valueOf(column.get(0)), Math.round(values < 0 ? -values * (double) rows : values));
            nulls.put(
                    String.valueOf(column.get(0)),
                    Math.round(Double.parseDouble(String.valueOf(column.get(2))) * (double) rows));
        }
        return Optional.of(new Figures(rows, distinct, nulls));
    }

    private static OptionalLong estimate(Question question, Asker source) {
        Matcher rows = Pattern.compile(" rows=(\\d+) width=\\d+\\)$")
                .matcher(String.valueOf(source.ask(
                                "EXPLAIN " + question.sql(),
                                question.parameters().toArray(String[]::new))
                        .get(0)
                        .get(0)));
        return rows.find() ? OptionalLong.of((long) Double.parseDouble(rows.group(1))) : OptionalLong.empty();
    }

    @Override
    public String cast(String sql, SqlType type) {
        String name = type.is(SqlType.Kind.NUMERIC) ? "numeric" : type.toString();
        return type.is(SqlType.Kind.TIMESTAMPTZ)
                ? "(CAST(" + sql + " AS timestamp) AT TIME ZONE 'UTC')"
                : "CAST(" + sql + " AS " + name + ")";
    }

    @Override
    public String literal(String text, SqlType type) {
        return type.is(SqlType.Kind.TIMESTAMPTZ) ? "TIMESTAMPTZ '" + text + "+00'" : cast("'" + text + "'", type);
    }

    @Override
    public String text(String parameter) {
        return "(CAST(" + parameter + " AS text) COLLATE \"C\")";
    }

    /** Otherwise its text would be in the session's zone, whose offset may once have had seconds. */
    @Override
    public String result(String sql, SqlType type) {
        return type.is(SqlType.Kind.TIMESTAMPTZ) ? sql + " AT TIME ZONE 'UTC'" : sql;
    }

    /** Its decimals have no bound, so the cast makes them overflow where Agora's do. */
    @Override
    public String arithmetic(String sql, SqlType type, int digits) {
        return digits > SqlType.MAX_DIGITS ? cast(sql, type) : sql;
    }

    @Override
    public boolean isQuickerAtOnce(Question question, int rows, Asker source) {
        return estimate(question, source).orElse(Long.MAX_VALUE) <= rows;
    }

    @Override
    public void shareSnapshot(Connection first, List<Connection> others) throws SQLException {
        try (Statement export = first.createStatement();
                ResultSet name = export.executeQuery("SELECT quote_literal(pg_export_snapshot())")) {
            name.next();
            for (Connection other : others) {
                try (Statement adopt = other.createStatement()) {
                    adopt.execute("SET TRANSACTION SNAPSHOT " + name.getString(1));
                }
            }
        }
    }
}
