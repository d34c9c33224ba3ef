package org.agoradb.core.type;

import java.util.Locale;

/**
 * A column's or expression's type.
 *
 * @param precision digits of a decimal, characters of text (0 for no bound), or digits of a second's fraction
 */
public record SqlType(Kind kind, int precision, int scale) {
    /** Numbers stand in order of width, so that the wider of two is the later. */
    public enum Kind {
        UNKNOWN,
        BOOLEAN,
        SMALLINT,
        INTEGER,
        BIGINT,
        DECIMAL,
        /** A decimal of no declared scale: held at a fixed one, shown without trailing zeros. */
        NUMERIC,
        REAL,
        DOUBLE,
        CHAR,
        VARCHAR,
        TEXT,
        BYTEA,
        UUID,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMPTZ,
        INTERVAL
    }

    public static final int MAX_DIGITS = 38;
    public static final int FRACTION_DIGITS = 6;

    /** A quoted literal or NULL, until its context gives it a type. */
    public static final SqlType UNKNOWN = new SqlType(Kind.UNKNOWN, 0, 0);

    public static final SqlType BOOLEAN = new SqlType(Kind.BOOLEAN, 0, 0);
    public static final SqlType SMALLINT = new SqlType(Kind.SMALLINT, 5, 0);
    public static final SqlType INTEGER = new SqlType(Kind.INTEGER, 10, 0);
    public static final SqlType BIGINT = new SqlType(Kind.BIGINT, 19, 0);
    public static final SqlType NUMERIC = new SqlType(Kind.NUMERIC, MAX_DIGITS, 18);
    public static final SqlType REAL = new SqlType(Kind.REAL, 0, 0);
    public static final SqlType DOUBLE = new SqlType(Kind.DOUBLE, 0, 0);
    public static final SqlType TEXT = new SqlType(Kind.TEXT, 0, 0);
    public static final SqlType BYTEA = new SqlType(Kind.BYTEA, 0, 0);
    public static final SqlType UUID = new SqlType(Kind.UUID, 0, 0);
    public static final SqlType DATE = new SqlType(Kind.DATE, 0, 0);
    public static final SqlType TIME = new SqlType(Kind.TIME, FRACTION_DIGITS, 0);
    public static final SqlType TIMESTAMP = new SqlType(Kind.TIMESTAMP, FRACTION_DIGITS, 0);
    public static final SqlType TIMESTAMPTZ = new SqlType(Kind.TIMESTAMPTZ, FRACTION_DIGITS, 0);
    public static final SqlType INTERVAL = new SqlType(Kind.INTERVAL, 0, 0);

    /** A decimal, with as many of the digits as can be held. */
    public static SqlType decimal(int precision, int scale) {
        return new SqlType(Kind.DECIMAL, Math.max(1, Math.min(precision, MAX_DIGITS)), scale);
    }

    public static SqlType varchar(int length) {
        return new SqlType(Kind.VARCHAR, length, 0);
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean isInteger() {
        return kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT;
    }

    public boolean isDecimal() {
        return kind == Kind.DECIMAL || kind == Kind.NUMERIC;
    }

    public boolean isExact() {
        return isInteger() || isDecimal();
    }

    public boolean isFloat() {
        return kind == Kind.REAL || kind == Kind.DOUBLE;
    }

    public boolean isNumber() {
        return isExact() || isFloat();
    }

    public boolean isText() {
        return kind == Kind.CHAR || kind == Kind.VARCHAR || kind == Kind.TEXT;
    }

    /** A date or either kind of timestamp. */
    public boolean isPointInTime() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
    }

    /** The bytes that a value is expected to take in a batch. */
    public int typicalBytes() {
        return switch (kind) {
            case UNKNOWN, BOOLEAN -> 1;
            case SMALLINT -> 2;
            case INTEGER, REAL, DATE -> 4;
            case BIGINT, DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ -> 8;
            case DECIMAL, NUMERIC, UUID, INTERVAL -> 16;
            case CHAR, VARCHAR, TEXT, BYTEA -> 4 + (precision == 0 ? 32 : Math.min(precision, 64));
        };
    }

    /** The type as PostgreSQL names it. */
    @Override
    public String toString() {
        String length = precision == 0 ? "" : "(" + precision + ")";
        String fraction = precision == FRACTION_DIGITS ? "" : "(" + precision + ")";
        return switch (kind) {
            case DECIMAL -> "numeric(" + precision + "," + scale + ")";
            case DOUBLE -> "double precision";
            case CHAR -> "character" + length;
            case VARCHAR -> "character varying" + length;
            case TIME -> "time" + fraction;
            case TIMESTAMP -> "timestamp" + fraction;
            case TIMESTAMPTZ -> "timestamp" + fraction + " with time zone";
            default -> kind.name().toLowerCase(Locale.ROOT);
        };
    }
}
