package org.agoradb.jdbc;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/** A value that is not NULL, as each of the Java types that an application may ask for. */
record Cell(Value value) {
    private static final DateTimeFormatter DAY = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 10, SignStyle.NOT_NEGATIVE)
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT);

    /** The value in the type that loses nothing. */
    Object exact() {
        return switch (value.getKindCase()) {
            case BOOLEAN -> value.getBoolean();
            case INTEGER -> value.getInteger();
            case DECIMAL ->
                new BigDecimal(
                        new BigInteger(value.getDecimal().getUnscaled().toByteArray()),
                        value.getDecimal().getScale());
            case REAL -> value.getReal();
            case DOUBLE_PRECISION -> value.getDoublePrecision();
            case BINARY -> value.getBinary().toByteArray();
            case UUID -> {
                ByteBuffer bytes = value.getUuid().asReadOnlyByteBuffer();
                yield new UUID(bytes.getLong(), bytes.getLong());
            }
            case DATE -> LocalDate.ofEpochDay(value.getDate());
            case TIME -> LocalTime.ofNanoOfDay(value.getTime() * 1000);
            case TIMESTAMP -> utc(value.getTimestamp()).toLocalDateTime();
            case TIMESTAMP_TZ -> utc(value.getTimestampTz());
            case TEXT, INTERVAL, KIND_NOT_SET -> value.getText();
        };
    }

    /** The value as PostgreSQL writes it. */
    String text() {
        Object exact = exact();
        if (exact instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (exact instanceof Double || exact instanceof Float) {
            return floatText((Number) exact);
        } else if (exact instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        } else if (exact instanceof LocalDate date) {
            return dayText(date, "");
        } else if (exact instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (exact instanceof LocalDateTime time) {
            return dayText(time.toLocalDate(), " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        } else if (exact instanceof OffsetDateTime time) {
            return dayText(time.toLocalDate(), " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + "+00");
        }
        return exact.toString();
    }

    boolean truth() throws SQLException {
        return switch (text().strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw notA("boolean");
        };
    }

    /** Drops any fraction, and refuses a number that does not fit in so many bits. */
    long whole(int bits) throws SQLException {
        if (value.hasInteger() && (bits == Long.SIZE || (value.getInteger() << -bits) >> -bits == value.getInteger())) {
            return value.getInteger();
        }
        BigDecimal number = decimal();
        int digits = number.precision() - number.scale();
        if (digits <= 0) {
            return 0;
        }
        if (digits > 19 || number.toBigInteger().bitLength() >= bits) {
            throw Errors.of(text() + " does not fit in " + bits + " bits", "22003");
        }
        return number.longValue();
    }

    double real() throws SQLException {
        return exact() instanceof Number number
                ? number.doubleValue()
                : decimal().doubleValue();
    }

    BigDecimal decimal() throws SQLException {
        Object exact = exact();
        if (exact instanceof BigDecimal number) {
            return number;
        } else if (exact instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        try {
            return new BigDecimal(text().strip());
        } catch (NumberFormatException e) {
            throw notA("number");
        }
    }

    /** A time with a zone is read in {@code zone}; a time of day is on the first day of 1970. */
    LocalDateTime local(ZoneId zone) throws SQLException {
        Object exact = exact();
        if (exact instanceof LocalDateTime time) {
            return time;
        } else if (exact instanceof LocalDate date) {
            return date.atStartOfDay();
        } else if (exact instanceof LocalTime time) {
            return time.atDate(LocalDate.EPOCH);
        } else if (exact instanceof OffsetDateTime time) {
            return time.atZoneSameInstant(zone).toLocalDateTime();
        }
        throw notA("date or time");
    }

    /** A time without a zone is taken to be in the calendar's, or else in the JVM's. */
    Timestamp timestamp(@Nullable Calendar calendar) throws SQLException {
        return exact() instanceof OffsetDateTime time
                ? Timestamp.from(time.toInstant())
                : legacy(local(zone(calendar)), calendar);
    }

    Date date(@Nullable Calendar calendar) throws SQLException {
        return new Date(
                legacy(local(zone(calendar)).with(LocalTime.MIDNIGHT), calendar).getTime());
    }

    Time time(@Nullable Calendar calendar) throws SQLException {
        return new Time(
                legacy(local(zone(calendar)).with(LocalDate.EPOCH), calendar).getTime());
    }

    Object as(Class<?> type) throws SQLException {
        return switch (type.getName()) {
            case "java.lang.String" -> text();
            case "java.lang.Boolean" -> truth();
            case "java.lang.Byte" -> (byte) whole(Byte.SIZE);
            case "java.lang.Short" -> (short) whole(Short.SIZE);
            case "java.lang.Integer" -> (int) whole(Integer.SIZE);
            case "java.lang.Long" -> whole(Long.SIZE);
            case "java.lang.Float" -> (float) real();
            case "java.lang.Double" -> real();
            case "java.math.BigDecimal" -> decimal();
            case "java.sql.Date" -> date(null);
            case "java.sql.Time" -> time(null);
            case "java.sql.Timestamp" -> timestamp(null);
            case "java.time.LocalDate" -> local(ZoneOffset.UTC).toLocalDate();
            case "java.time.LocalTime" -> local(ZoneOffset.UTC).toLocalTime();
            case "java.time.LocalDateTime" -> local(ZoneOffset.UTC);
            case "java.time.OffsetDateTime" -> local(ZoneOffset.UTC).atOffset(ZoneOffset.UTC);
            case "java.time.Instant" -> local(ZoneOffset.UTC).toInstant(ZoneOffset.UTC);
            default -> {
                Object exact = exact();
                if (!type.isInstance(exact)) {
                    throw notA(type.getSimpleName());
                }
                yield exact;
            }
        };
    }

    static ZoneId zone(@Nullable Calendar calendar) {
        return calendar == null
                ? ZoneId.systemDefault()
                : calendar.getTimeZone().toZoneId();
    }

    private static Timestamp legacy(LocalDateTime time, @Nullable Calendar calendar) {
        return calendar == null
                ? Timestamp.valueOf(time)
                : Timestamp.from(time.atZone(zone(calendar)).toInstant());
    }

    private static OffsetDateTime utc(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
    }

    private static String dayText(LocalDate date, String rest) {
        return DAY.format(date) + rest + (date.getYear() < 1 ? " BC" : "");
    }

    private static String floatText(Number number) {
        if (!Double.isFinite(number.doubleValue()) || number.doubleValue() == 0) {
            return number.toString().replace(".0", "");
        }
        BigDecimal digits = new BigDecimal(number.toString()).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent >= -4 && exponent < (number instanceof Float ? 6 : 15)) {
            return digits.toPlainString();
        }
        return String.format(
                Locale.ROOT, "%se%+03d", digits.scaleByPowerOfTen(-exponent).toPlainString(), exponent);
    }

    private SQLException notA(String type) {
        return Errors.of("cannot read \"" + text() + "\" as a " + type, "22018");
    }
}
