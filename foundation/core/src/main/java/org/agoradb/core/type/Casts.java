package org.agoradb.core.type;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.UUID;
import org.agoradb.core.error.Problem;
import org.jspecify.annotations.Nullable;

/** Converts a value to another type. A value is coerced here once, before any store sees it. */
public final class Casts {
    private static final LocalDate FIRST_DAY = LocalDate.of(-4713, 11, 24);
    private static final LocalDate LAST_DAY = LocalDate.of(5_874_897, 12, 31);
    private static final int LAST_TIMESTAMP_YEAR = 294_246;

    private Casts() {}

    /** As {@code CAST} does: text that is too long is cut. */
    public static @Nullable Object cast(@Nullable Object value, SqlType type) {
        if (value == null) {
            return null;
        }
        Object typed = value instanceof String text ? ValueText.parse(text, type) : value;
        return switch (type.kind()) {
            case BOOLEAN -> typed instanceof Long number ? number != 0 : typed;
            case SMALLINT -> integer(typed, type, Short.MAX_VALUE);
            case INTEGER -> integer(typed, type, Integer.MAX_VALUE);
            case BIGINT -> integer(typed, type, Long.MAX_VALUE);
            case DECIMAL, NUMERIC -> decimal((Number) typed, type);
            case REAL -> real((Number) typed);
            case DOUBLE -> ((Number) typed).doubleValue();
            case CHAR -> withoutTrailingBlanks(cut(ValueText.format(typed), type));
            case VARCHAR, TEXT -> cut(ValueText.format(typed), type);
            case DATE -> date(typed);
            case TIME -> time(typed, type);
            case TIMESTAMP -> timestamp(typed, type);
            case TIMESTAMPTZ -> timestamp(typed, type).toInstant(ZoneOffset.UTC);
            case INTERVAL -> typed instanceof LocalTime time ? new Interval(0, 0, Micros.of(time)) : typed;
            case UNKNOWN, BYTEA, UUID -> typed;
        };
    }

    /** As storing in a column does: text that is too long is an error, unless only blanks are lost. */
    public static @Nullable Object assign(@Nullable Object value, SqlType type) {
        if (value != null && type.isText() && type.precision() > 0) {
            String text = withoutTrailingBlanks(ValueText.format(value));
            if (text.length() > type.precision() && text.codePointCount(0, text.length()) > type.precision()) {
                throw Problem.TEXT_TOO_LONG.with(type);
            }
        }
        return cast(value, type);
    }

    private static Long integer(Object value, SqlType type, long greatest) {
        try {
            long number;
            if (value instanceof Long whole) {
                number = whole;
            } else if (value instanceof Boolean truth) {
                number = truth ? 1 : 0;
            } else if (value instanceof BigDecimal decimal) {
                number = decimal.setScale(0, RoundingMode.HALF_UP).longValueExact();
            } else {
                number = new BigDecimal(Math.rint(((Number) value).doubleValue())).longValueExact();
            }
            if (number > greatest || number < -greatest - 1) {
                throw Problem.OUT_OF_RANGE.with(type);
            }
            return number;
        } catch (ArithmeticException | NumberFormatException e) {
            throw Problem.OUT_OF_RANGE.with(type);
        }
    }

    private static BigDecimal decimal(Number value, SqlType type) {
        BigDecimal number;
        if (!Values.isFloat(value)) {
            number = Values.exact(value);
        } else if (Double.isFinite(value.doubleValue())) {
            // Only the digits that a float is sure of, so that 0.1 stays 0.1.
            number = new BigDecimal(value.doubleValue(), new MathContext(value instanceof Float ? 6 : 15));
        } else {
            throw Problem.NOT_SUPPORTED.with(ValueText.format(value) + " as a numeric value");
        }
        long wholeDigits = (long) number.precision() - number.scale();
        if (number.signum() != 0 && wholeDigits > SqlType.MAX_DIGITS) {
            throw Problem.OUT_OF_RANGE.with(type);
        }
        boolean vanishes = number.signum() == 0 || wholeDigits < -SqlType.MAX_DIGITS;
        BigDecimal rounded = (vanishes ? BigDecimal.ZERO : number).setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > type.precision()) {
            throw Problem.OUT_OF_RANGE.with(type);
        }
        return rounded;
    }

    private static Float real(Number value) {
        float narrow = value.floatValue();
        double wide = value.doubleValue();
        if ((Float.isInfinite(narrow) && !Double.isInfinite(wide)) || (narrow == 0 && wide != 0)) {
            throw Problem.OUT_OF_RANGE.with(SqlType.REAL);
        }
        return narrow;
    }

    private static String cut(String text, SqlType type) {
        if (text.indexOf('\0') >= 0) {
            throw Problem.BAD_CHARACTER.with("the character U+0000");
        }
        int length = type.precision();
        return length == 0 || text.length() <= length || text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length));
    }

    private static String withoutTrailingBlanks(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static LocalDate date(Object value) {
        LocalDate date =
                value instanceof LocalDate day ? day : Values.timestamp(value).toLocalDate();
        if (date.isBefore(FIRST_DAY) || date.isAfter(LAST_DAY)) {
            throw Problem.DATETIME_OUT_OF_RANGE.with(ValueText.format(value));
        }
        return date;
    }

    private static LocalTime time(Object value, SqlType type) {
        LocalTime time;
        if (value instanceof Interval interval) {
            time = Micros.toTime(Math.floorMod(interval.micros(), Interval.MICROS_PER_DAY));
        } else {
            time = value instanceof LocalTime clock
                    ? clock
                    : Values.timestamp(value).toLocalTime();
        }
        return time.plusNanos(rounding(time.get(ChronoField.NANO_OF_SECOND), type));
    }

    private static LocalDateTime timestamp(Object value, SqlType type) {
        LocalDateTime timestamp = Values.timestamp(value);
        if (timestamp.getYear() > LAST_TIMESTAMP_YEAR || timestamp.toLocalDate().isBefore(FIRST_DAY)) {
            throw Problem.DATETIME_OUT_OF_RANGE.with(ValueText.format(value));
        }
        return timestamp.plusNanos(rounding(timestamp.get(ChronoField.NANO_OF_SECOND), type));
    }

    /** The nanoseconds to add to reach the nearest time that the type can hold. */
    private static long rounding(int nanos, SqlType type) {
        long step = (long) Math.pow(10, 9 - type.precision());
        return (nanos + step / 2) / step * step - nanos;
    }
}
