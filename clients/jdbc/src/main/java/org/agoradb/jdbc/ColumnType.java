package org.agoradb.jdbc;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.agoradb.proto.Type;

/** How JDBC sees one of Agora's types: its code, its name, and the class that {@code getObject} gives. */
record ColumnType(int code, String name, Class<?> javaClass) {
    static ColumnType of(Type type) {
        return switch (type.getKind()) {
            case BOOLEAN -> new ColumnType(Types.BOOLEAN, "boolean", Boolean.class);
            case SMALLINT -> new ColumnType(Types.SMALLINT, "smallint", Integer.class);
            case INTEGER -> new ColumnType(Types.INTEGER, "integer", Integer.class);
            case BIGINT -> new ColumnType(Types.BIGINT, "bigint", Long.class);
            case DECIMAL, NUMERIC -> new ColumnType(Types.DECIMAL, "numeric", BigDecimal.class);
            case REAL -> new ColumnType(Types.REAL, "real", Float.class);
            case DOUBLE -> new ColumnType(Types.DOUBLE, "double precision", Double.class);
            case CHAR -> new ColumnType(Types.CHAR, "character", String.class);
            case VARCHAR -> new ColumnType(Types.VARCHAR, "character varying", String.class);
            case TEXT, UNKNOWN, UNRECOGNIZED -> new ColumnType(Types.VARCHAR, "text", String.class);
            case BYTEA -> new ColumnType(Types.VARBINARY, "bytea", byte[].class);
            case UUID -> new ColumnType(Types.OTHER, "uuid", UUID.class);
            case DATE -> new ColumnType(Types.DATE, "date", Date.class);
            case TIME -> new ColumnType(Types.TIME, "time", Time.class);
            case TIMESTAMP -> new ColumnType(Types.TIMESTAMP, "timestamp", Timestamp.class);
            case TIMESTAMPTZ ->
                new ColumnType(Types.TIMESTAMP_WITH_TIMEZONE, "timestamp with time zone", OffsetDateTime.class);
            case INTERVAL -> new ColumnType(Types.OTHER, "interval", String.class);
        };
    }
}
