package org.agoradb.reading;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.jspecify.annotations.Nullable;

/** A Parquet file, whose values DuckDB writes out as SQL would. Lists, maps and structures become JSON text. */
final class ParquetSource implements Source {
    /** DuckDB's driver gives these as Agora has them, which is much faster than through text. */
    private static final Set<Kind> READY =
            Set.of(Kind.BOOLEAN, Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.DOUBLE, Kind.DATE);

    private final Connection duck;
    private final Staging.Copy file;
    private final String table;
    private final List<String> columns = new ArrayList<>();
    private final List<SqlType> types = new ArrayList<>();
    private final List<String> selected = new ArrayList<>();

    ParquetSource(Connection duck, Staging.Copy file) {
        this.duck = duck;
        this.file = file;
        table = "read_parquet(" + file.literal() + ", hive_partitioning = false)";
        try (Statement setting = duck.createStatement();
                PreparedStatement all = duck.prepareStatement("FROM " + table)) {
            setting.execute("SET memory_limit = '" + file.room().memory() + "B'");
            ResultSetMetaData schema = all.getMetaData();
            for (int i = 1; i <= schema.getColumnCount(); i++) {
                columns.add(schema.getColumnLabel(i));
                types.add(type(schema, i));

                selected.add(asText("#" + i, types.get(i - 1), schema.getColumnTypeName(i)));
            }
        } catch (SQLException e) {
            throw Problem.BAD_FILE.with(name() + " is not Parquet, or is damaged or cut short");
        }
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public Optional<SqlType> declaredType(int column) {
        return Optional.of(types.get(column));
    }

    @Override
    public String place(long row) {
        return name() + ", row " + row;
    }

    @Override
    public OptionalLong declaredRows() {
        return OptionalLong.of(read(1, () -> {
            try (Statement statement = duck.createStatement();
                    ResultSet count = statement.executeQuery("SELECT count(*) FROM " + table)) {
                count.next();
                return count.getLong(1);
            }
        }));
    }

    @Override
    public void scan(Sink sink) throws SQLException {
        scan(Maps.toMap(ContiguousSet.closedOpen(0, columns.size()), column -> SqlType.TEXT), sink);
    }

    @Override
    public void scan(Map<Integer, SqlType> wanted, Sink sink) throws SQLException {
        int[] positions = Ints.toArray(wanted.keySet());
        boolean[] ready = new boolean[positions.length];
        StringJoiner list = new StringJoiner(", ").setEmptyValue("true");
        for (int i = 0; i < positions.length; i++) {
            SqlType type = types.get(positions[i]);
            ready[i] = type.equals(wanted.get(positions[i])) && READY.contains(type.kind());
            list.add(
                    ready[i]
                            ? "#" + (positions[i] + 1) + "::" + (type.isInteger() ? SqlType.BIGINT : type)
                            : selected.get(positions[i]));
        }
        try (Statement statement = duck.createStatement();
                ResultSet rows = read(1, () -> statement.executeQuery("SELECT " + list + " FROM " + table))) {
            for (long row = 1; read(row, rows::next); row++) {
                @Nullable Field[] fields = new Field[columns.size()];
                for (int i = 0; i < positions.length; i++) {
                    Object value = rows.getObject(i + 1);
                    if (value != null) {
                        Field.Form form = types.get(positions[i]).isText() ? Field.Form.STRING : Field.Form.TYPED;
                        fields[positions[i]] = ready[i] ? new Field("", form, value) : new Field((String) value, form);
                    }
                }
                sink.accept(new Row(row, Arrays.asList(fields)));
            }
        }
    }

    private interface Reading<T> {
        T run() throws SQLException;
    }

    private <T> T read(long row, Reading<T> step) {
        try {
            return step.run();
        } catch (SQLException e) {
            throw Problem.BAD_FILE.with(
                    place(row) + " or later: the file is damaged, or a page of it does not fit in memory");
        }
    }

    private static SqlType type(ResultSetMetaData schema, int column) throws SQLException {
        return switch (schema.getColumnTypeName(column).replaceFirst("^DECIMAL\\(\\d+,\\d+\\)$", "DECIMAL")) {
            case "BOOLEAN" -> SqlType.BOOLEAN;
            case "TINYINT", "UTINYINT", "SMALLINT" -> SqlType.SMALLINT;
            case "USMALLINT", "INTEGER" -> SqlType.INTEGER;
            case "UINTEGER", "BIGINT" -> SqlType.BIGINT;
            case "UBIGINT" -> SqlType.decimal(20, 0);
            case "DECIMAL" -> SqlType.decimal(schema.getPrecision(column), schema.getScale(column));
            case "FLOAT" -> SqlType.REAL;
            case "DOUBLE" -> SqlType.DOUBLE;
            case "BLOB" -> SqlType.BYTEA;
            case "UUID" -> SqlType.UUID;
            case "DATE" -> SqlType.DATE;
            case "TIME", "TIME_NS" -> SqlType.TIME;
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> SqlType.TIMESTAMP;
            case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" -> SqlType.TIMESTAMPTZ;
            case "INTERVAL" -> SqlType.INTERVAL;
            default -> SqlType.TEXT;
        };
    }

    private static String asText(String column, SqlType type, String duckType) {
        if (type.is(Kind.BYTEA)) {
            return "'\\x' || lower(hex(" + column + "))";
        } else if (type.isPointInTime()) {
            return "regexp_replace(" + column + "::VARCHAR, ' \\(BC\\)(.*)', '\\1 BC')";
        }
        return (duckType.matches("(?s)(STRUCT|MAP|UNION)\\(.*|.*]") ? "to_json(" + column + ")" : column) + "::VARCHAR";
    }
}
