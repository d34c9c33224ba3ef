package org.agoradb.jdbc;

import com.google.common.base.Utf8;
import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.agoradb.proto.DecimalValue;
import org.agoradb.proto.IntervalValue;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/** Java objects as SQL values. Times are rounded to the microsecond. */
final class Parameters {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private Parameters() {}

    static Value encode(@Nullable Object object) throws SQLException {
        Value.Builder value = Value.newBuilder();
        if (object instanceof Long || object instanceof Integer || object instanceof Short || object instanceof Byte) {
            value.setInteger(((Number) object).longValue());
        } else if (object instanceof String || object instanceof Character) {
            value.setText(checked(object.toString()));
        } else if (object instanceof BigDecimal number) {
            value.setDecimal(decimal(number));
        } else if (object instanceof BigInteger number) {
            value.setDecimal(decimal(new BigDecimal(number)));
        } else if (object instanceof Boolean truth) {
            value.setBoolean(truth);
        } else if (object instanceof Double number) {
            value.setDoublePrecision(number);
        } else if (object instanceof Float number) {
            value.setReal(number);
        } else if (object instanceof byte[] bytes) {
            value.setBinary(ByteString.copyFrom(bytes));
        } else if (object instanceof UUID uuid) {
            value.setUuid(ByteString.copyFrom(ByteBuffer.allocate(16)
                    .putLong(uuid.getMostSignificantBits())
                    .putLong(uuid.getLeastSignificantBits())
                    .flip()));
        } else if (object != null) {
            try {
                setTime(value, modern(object));
            } catch (ArithmeticException e) {
                throw Errors.of("date/time value out of range: \"" + object + "\"", "22008", e);
            }
        }
        return value.build();
    }

    /** Refuses half of a surrogate pair, which would otherwise travel as a question mark. */
    static String checked(String text) throws SQLException {
        try {
            int unused = Utf8.encodedLength(text);
            return text;
        } catch (IllegalArgumentException e) {
            throw Errors.of("text cannot hold an unpaired surrogate", "22021", e);
        }
    }

    private static Object modern(Object time) {
        if (time instanceof Date date) {
            return date.toLocalDate();
        } else if (time instanceof Timestamp timestamp) {
            return timestamp.toLocalDateTime();
        } else if (time instanceof Time clock) {
            return new Timestamp(clock.getTime()).toLocalDateTime().toLocalTime();
        } else if (time instanceof OffsetDateTime moment) {
            return moment.toInstant();
        } else if (time instanceof ZonedDateTime moment) {
            return moment.toInstant();
        }
        return time;
    }

    private static void setTime(Value.Builder value, Object time) throws SQLException {
        if (time instanceof LocalDate date) {
            value.setDate(date.toEpochDay());
        } else if (time instanceof LocalDateTime timestamp) {
            value.setTimestamp(micros(timestamp.toInstant(ZoneOffset.UTC)));
        } else if (time instanceof Instant instant) {
            value.setTimestampTz(micros(instant));
        } else if (time instanceof LocalTime clock) {
            value.setTime(Math.min(micros(0, clock.toNanoOfDay()), MICROS_PER_DAY - 1));
        } else if (time instanceof Duration span) {
            value.setInterval(IntervalValue.newBuilder().setMicros(micros(span.getSeconds(), span.getNano())));
        } else if (time instanceof Period span) {
            value.setInterval(IntervalValue.newBuilder()
                    .setMonths(Math.toIntExact(span.toTotalMonths()))
                    .setDays(Math.toIntExact(span.get(ChronoUnit.DAYS))));
        } else {
            throw Errors.unsupported("parameters of " + time.getClass());
        }
    }

    private static long micros(Instant instant) {
        return micros(instant.getEpochSecond(), instant.getNano());
    }

    private static long micros(long seconds, long nanos) {
        return Math.addExact(Math.multiplyExact(seconds, 1_000_000L), (nanos + 500L) / 1000);
    }

    private static DecimalValue.Builder decimal(BigDecimal number) {
        return DecimalValue.newBuilder()
                .setUnscaled(ByteString.copyFrom(number.unscaledValue().toByteArray()))
                .setScale(number.scale());
    }
}
