package org.agoradb.sitemanager.engine;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;
import org.agoradb.sitemanager.emit.DuckSql;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Appends rows to a table whose leading columns are BIGINTs and whose others are declared by {@link #storedType}. */
public final class RowAppender implements AutoCloseable {
    /** The appender holds thousands of rows outside DuckDB's memory limit, so long values are flushed sooner. */
    private static final long UNFLUSHED_BYTES = 8 << 20;

    private final DuckDBAppender appender;
    private final List<SqlType> types;
    private long unflushedBytes;

    RowAppender(DuckDBAppender appender, List<SqlType> types) {
        this.appender = appender;
        this.types = types;
    }

    /** DuckDB's appender takes no intervals, so they are stored in parts. */
    public static String storedType(SqlType type) {
        return type.is(SqlType.Kind.INTERVAL) ? "STRUCT(m INTEGER, d INTEGER, us BIGINT)" : DuckSql.type(type);
    }

    /** The expression that gives a stored column's value. */
    public static String read(String column, SqlType type) {
        return type.is(SqlType.Kind.INTERVAL)
                ? "to_months(" + column + ".m) + to_days(" + column + ".d) + to_microseconds(" + column + ".us)"
                : column;
    }

    public void append(List<@Nullable Object> values, long... leading) {
        try {
            appender.beginRow();
            for (long number : leading) {
                appender.append(number);
            }
            for (int i = 0; i < types.size(); i++) {
                Object value = values.get(i);
                if (value == null) {
                    appender.appendNull();
                } else {
                    append(value, types.get(i));
                    unflushedBytes += value instanceof String text
                            ? text.length()
                            : value instanceof ByteString bytes ? bytes.size() : 0;
                }
            }
            appender.endRow();
            if (unflushedBytes > UNFLUSHED_BYTES) {
                flush();
            }
        } catch (SQLException e) {
            throw Workspace.translate(e);
        }
    }

    private void append(Object value, SqlType type) throws SQLException {
        var unused = switch (type.kind()) {
            case BOOLEAN -> appender.append((boolean) value);
            case SMALLINT -> appender.append(((Long) value).shortValue());
            case INTEGER -> appender.append(((Long) value).intValue());
            case BIGINT -> appender.append((long) value);
            case DECIMAL, NUMERIC -> appender.append(((BigDecimal) value).setScale(type.scale()));
            case REAL -> appender.append((float) value);
            case DOUBLE -> appender.append((double) value);
            case UNKNOWN, CHAR, VARCHAR, TEXT -> appender.append((String) value);
            case BYTEA -> appender.append(((ByteString) value).toByteArray());
            case UUID -> appender.append((UUID) value);
            case DATE -> appender.appendEpochDays(Math.toIntExact(((LocalDate) value).toEpochDay()));
            case TIME -> appender.appendDayMicros(Micros.of((LocalTime) value));
            case TIMESTAMP, TIMESTAMPTZ -> appender.appendEpochMicros(Micros.of(Values.timestamp(value)));
            case INTERVAL -> appendParts((Interval) value);
        };
    }

    private DuckDBAppender appendParts(Interval interval) throws SQLException {
        return appender.beginStruct()
                .append(interval.months())
                .append(interval.days())
                .append(interval.micros())
                .endStruct();
    }

    /** Must be called for the rows to count: closing alone would swallow a failure. */
    public void flush() {
        try {
            appender.flush();
            unflushedBytes = 0;
        } catch (SQLException e) {
            throw Workspace.translate(e);
        }
    }

    @Override
    public void close() {
        try {
            appender.close();
        } catch (SQLException e) {
            throw Workspace.translate(e);
        }
    }
}
