package org.agoradb.sitemanager.emit;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import java.util.HexFormat;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Plans, types and values in DuckDB's spelling. */
public final class DuckSql {
    private DuckSql() {}

    /** A statement whose columns are the plan's, by position and of exactly their {@link #type}. */
    public static String of(Operator plan, Sources sources) {
        Select select = new OperatorSql(sources).select(plan);
        // Left to DuckDB, a column's name is its whole expression, which may be longer than Arrow can carry.
        return select.text(plan.columns().stream()
                .map(column -> cast(requireNonNull(select.values().get(column)), column.type()) + " AS result"));
    }

    /** A time zone is always UTC and {@code CHAR} is held without its trailing blanks, so neither needs a type. */
    public static String type(SqlType type) {
        return switch (type.kind()) {
            case DECIMAL, NUMERIC -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case REAL -> "FLOAT";
            case UNKNOWN, CHAR, VARCHAR, TEXT -> "VARCHAR";
            case BYTEA -> "BLOB";
            case TIMESTAMPTZ -> "TIMESTAMP";
            default -> type.kind().name();
        };
    }

    public static String literal(SqlType type, @Nullable Object value) {
        if (value == null) {
            return cast("NULL", type);
        } else if (value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof ByteString bytes) {
            return "from_hex('" + HexFormat.of().formatHex(bytes.toByteArray()) + "')";
        }
        return Bridge.decoded(quoted(Bridge.write(value)), type);
    }

    static String cast(String sql, SqlType type) {
        return "CAST(" + sql + " AS " + type(type) + ")";
    }

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
