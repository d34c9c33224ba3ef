package org.agoradb.cli.backup;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.Values;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * How one column's values travel between Agora and DuckDB unchanged. Dates and times go as numbers, since DuckDB's
 * driver would bend those before the Gregorian calendar. An interval is kept as text, since Parquet's has no sign and no
 * microseconds.
 *
 * @param code from {@link Types}
 * @param type its type in DuckDB
 */
record Carrier(String name, int code, String type) {
    static List<Carrier> of(ResultSetMetaData columns) throws SQLException {
        List<Carrier> carriers = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String type = switch (columns.getColumnTypeName(i)) {
                case "numeric" -> "decimal(" + columns.getPrecision(i) + ", " + columns.getScale(i) + ")";
                case "character", "interval" -> "text";
                default -> columns.getColumnTypeName(i);
            };
            carriers.add(new Carrier(columns.getColumnLabel(i), columns.getColumnType(i), type));
        }
        return carriers;
    }

    /** Appends the value at which a result from Agora stands, and gives about how many bytes it takes. */
    long append(ResultSet row, int column, DuckDBAppender to) throws SQLException {
        Object value = switch (code) {
            case Types.DATE -> row.getObject(column, LocalDate.class);
            case Types.TIME -> row.getObject(column, LocalTime.class);
            case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> row.getObject(column, Instant.class);
            default -> row.getObject(column);
        };
        if (value == null) {
            to.appendNull();
            return size(null);
        }
        var unused = switch (code) {
            case Types.BOOLEAN -> to.append((boolean) value);
            case Types.SMALLINT -> to.append(((Integer) value).shortValue());
            case Types.INTEGER -> to.append((int) value);
            case Types.BIGINT -> to.append((long) value);
            case Types.DECIMAL ->
                to.append(((BigDecimal) value).setScale(row.getMetaData().getScale(column)));
            case Types.REAL -> to.append((float) value);
            case Types.DOUBLE -> to.append((double) value);
            case Types.VARBINARY -> to.append((byte[]) value);
            case Types.DATE -> to.appendEpochDays(Math.toIntExact(((LocalDate) value).toEpochDay()));
            case Types.TIME -> to.appendDayMicros(Micros.of((LocalTime) value));
            case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
                to.appendEpochMicros(Micros.of(Values.timestamp(value)));
            default -> value instanceof UUID uuid ? to.append(uuid) : to.append((String) value);
        };
        return size(value);
    }

    /** What to select from a Parquet file, for {@link #read}. */
    String selected(String column) {
        return switch (code) {
            case Types.DATE -> column + " - DATE '1970-01-01'";
            case Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> "epoch_us(" + column + ")";
            default -> column;
        };
    }

    /** The value at which a result from DuckDB stands, as Agora's driver takes it. */
    @Nullable
    Object read(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        if (value == null) {
            return null;
        }
        return switch (code) {
            case Types.VARBINARY -> row.getBytes(column);
            case Types.DATE -> LocalDate.ofEpochDay((long) value);
            case Types.TIME -> LocalTime.MIDNIGHT.plus((long) value, ChronoUnit.MICROS);
            case Types.TIMESTAMP -> Values.timestamp(Micros.toInstant((long) value));
            case Types.TIMESTAMP_WITH_TIMEZONE -> Micros.toInstant((long) value);
            default -> value;
        };
    }

    static long size(@Nullable Object value) {
        return 16L + (value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 0);
    }
}
