package org.agoradb.core.type;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Orders values and tells their types. */
public final class Values {
    private Values() {}

    /** Orders two values of one family, such as any two numbers. NaN is greatest and equals itself. */
    public static int compare(Object left, Object right) {
        if (left instanceof Long a && right instanceof Long b) {
            return Long.compare(a, b);
        } else if (left instanceof Number a && right instanceof Number b) {
            return isFloat(a) || isFloat(b)
                    ? Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0) // Adding zero makes -0 into 0.
                    : exact(a).compareTo(exact(b));
        } else if (left instanceof String a && right instanceof String b) {
            return Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray());
        } else if (left instanceof Boolean a && right instanceof Boolean b) {
            return Boolean.compare(a, b);
        } else if (left instanceof ByteString a && right instanceof ByteString b) {
            return ByteString.unsignedLexicographicalComparator().compare(a, b);
        } else if (left instanceof UUID && right instanceof UUID) {
            return left.toString().compareTo(right.toString());
        } else if (left instanceof LocalTime a && right instanceof LocalTime b) {
            return a.compareTo(b);
        } else if (left instanceof Interval a && right instanceof Interval b) {
            return a.nominalMicros().compareTo(b.nominalMicros());
        }
        return timestamp(left).compareTo(timestamp(right));
    }

    /** The narrowest type that holds the value. Text and NULL have none until their context gives one. */
    public static SqlType typeOf(@Nullable Object value) {
        if (value instanceof Long number) {
            return number == number.intValue() ? SqlType.INTEGER : SqlType.BIGINT;
        } else if (value instanceof BigDecimal number) {
            int scale = Math.max(0, Math.min(number.scale(), SqlType.MAX_DIGITS));
            int whole = Math.max(0, number.precision() - number.scale());
            return SqlType.decimal(whole + scale, Math.max(0, Math.min(scale, SqlType.MAX_DIGITS - whole)));
        } else if (value instanceof Number) {
            return value instanceof Float ? SqlType.REAL : SqlType.DOUBLE;
        } else if (value instanceof Boolean) {
            return SqlType.BOOLEAN;
        } else if (value instanceof ByteString) {
            return SqlType.BYTEA;
        } else if (value instanceof UUID) {
            return SqlType.UUID;
        } else if (value instanceof LocalDate) {
            return SqlType.DATE;
        } else if (value instanceof LocalTime) {
            return SqlType.TIME;
        } else if (value instanceof LocalDateTime) {
            return SqlType.TIMESTAMP;
        } else if (value instanceof Instant) {
            return SqlType.TIMESTAMPTZ;
        }
        return value instanceof Interval ? SqlType.INTERVAL : SqlType.UNKNOWN;
    }

    /** Whether a column of a type could have stored the value as it is. */
    public static boolean fits(Object value, SqlType type) {
        return switch (type.kind()) {
            case SMALLINT -> value instanceof Long number && number == number.shortValue();
            case INTEGER -> value instanceof Long number && number == number.intValue();
            case BIGINT -> value instanceof Long;
            case DECIMAL, NUMERIC ->
                value instanceof BigDecimal number
                        && number.scale() <= type.scale()
                        && (number.signum() == 0
                                || (long) number.precision() - number.scale() <= type.precision() - type.scale());
            case CHAR, VARCHAR, TEXT ->
                value instanceof String text
                        && (type.precision() == 0 || text.codePointCount(0, text.length()) <= type.precision());
            case DATE -> value instanceof LocalDate date && Math.abs(date.toEpochDay()) < Integer.MAX_VALUE;
            default -> typeOf(value).is(type.kind());
        };
    }

    /** An integer or decimal as a decimal. */
    public static BigDecimal exact(Number number) {
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
    }

    /** A date or either kind of timestamp as a time in UTC, the zone of every session. */
    public static LocalDateTime timestamp(Object pointInTime) {
        if (pointInTime instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        return pointInTime instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) pointInTime;
    }

    static boolean isFloat(Object value) {
        return value instanceof Double || value instanceof Float;
    }
}
