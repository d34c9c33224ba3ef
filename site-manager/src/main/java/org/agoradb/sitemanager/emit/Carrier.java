package org.agoradb.sitemanager.emit;

import com.google.protobuf.ByteString;
import java.util.HexFormat;
import org.agoradb.core.type.SqlType;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The form in which a value of a user's function crosses between DuckDB and Java. In a vector, it is a number or text.
 * Packed, it is a word, so that rows can be strung together: DuckDB's Java functions take no lists, and none aggregates.
 */
enum Carrier {
    WHOLE(DuckDBColumnType.BIGINT),
    FLOAT(DuckDBColumnType.DOUBLE),
    TEXT(DuckDBColumnType.VARCHAR),
    BYTES(DuckDBColumnType.VARCHAR);

    static final String NULL = "_";

    final DuckDBColumnType column;

    Carrier(DuckDBColumnType column) {
        this.column = column;
    }

    static Carrier of(SqlType type) {
        return type.isFloat() ? FLOAT : type.isText() ? TEXT : type.is(SqlType.Kind.BYTEA) ? BYTES : WHOLE;
    }

    /** DuckDB's half of {@link #read}. */
    String carried(String value) {
        return this == BYTES ? "hex(" + value + ")" : "CAST(" + value + " AS " + column + ")";
    }

    @Nullable
    Object read(DuckDBReadableVector vector, long row) {
        if (vector.isNull(row)) {
            return null;
        }
        return switch (this) {
            case WHOLE -> vector.getLong(row);
            case FLOAT -> vector.getDouble(row);
            case TEXT -> ByteString.copyFromUtf8(vector.getString(row));
            case BYTES -> unpack(vector.getString(row));
        };
    }

    /** Gives how many bytes it has put outside the vector. */
    int write(DuckDBWritableVector vector, long row, @Nullable Object value) {
        if (value instanceof ByteString bytes) {
            vector.setString(row, this == TEXT ? bytes.toStringUtf8() : pack(bytes));
            return bytes.size();
        } else if (value instanceof Long whole) {
            vector.setLong(row, whole);
        } else if (value instanceof Double number) {
            vector.setDouble(row, number);
        } else {
            vector.setNull(row);
        }
        return 0;
    }

    /** DuckDB's half of {@link #write}. */
    static String received(String value, SqlType type) {
        return of(type) == BYTES ? "from_hex(" + value + ")" : DuckSql.cast(value, type);
    }

    /** DuckDB's half of {@link #unpack}. */
    String packed(String value) {
        String word = this == TEXT ? "hex(encode(" + value + "))" : DuckSql.cast(carried(value), SqlType.TEXT);
        return "coalesce(" + word + ", '" + NULL + "')";
    }

    @Nullable
    Object unpack(String word) {
        if (word.equals(NULL)) {
            return null;
        }
        return switch (this) {
            case WHOLE -> Long.valueOf(word);
            case FLOAT ->
                word.endsWith("nan") ? Double.valueOf(Double.NaN) : Double.valueOf(word.replace("inf", "Infinity"));
            case TEXT, BYTES -> ByteString.copyFrom(HexFormat.of().parseHex(word));
        };
    }

    static String pack(@Nullable Object value) {
        if (value instanceof ByteString bytes) {
            return HexFormat.of().formatHex(bytes.toByteArray());
        }
        return value == null ? NULL : value.toString();
    }

    /** DuckDB's half of {@link #pack}. */
    static String unpacked(String word, SqlType type) {
        String value = "nullif(" + word + ", '" + NULL + "')";
        return switch (of(type)) {
            case WHOLE, FLOAT -> DuckSql.cast(of(type).carried(value), type);
            case TEXT -> "decode(from_hex(" + value + "))";
            case BYTES -> received(value, type);
        };
    }
}
