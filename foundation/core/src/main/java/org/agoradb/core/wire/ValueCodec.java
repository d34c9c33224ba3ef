package org.agoradb.core.wire;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.proto.DecimalValue;
import org.agoradb.proto.IntervalValue;
import org.agoradb.proto.Row;
import org.agoradb.proto.Type;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/** Types, values and rows on the wire. */
public final class ValueCodec {
    private ValueCodec() {}

    public static Type encodeType(SqlType type) {
        return Type.newBuilder()
                .setKind(Type.Kind.valueOf(type.kind().name()))
                .setPrecision(type.precision())
                .setScale(type.scale())
                .build();
    }

    public static SqlType decodeType(Type type) {
        return new SqlType(SqlType.Kind.valueOf(type.getKind().name()), type.getPrecision(), type.getScale());
    }

    public static Row encodeRow(List<? extends @Nullable Object> values) {
        Row.Builder row = Row.newBuilder();
        for (Object value : values) {
            row.addValues(encode(value));
        }
        return row.build();
    }

    public static List<@Nullable Object> decodeRow(Row row) {
        List<@Nullable Object> values = new ArrayList<>(row.getValuesCount());
        for (Value value : row.getValuesList()) {
            values.add(decode(value));
        }
        return values;
    }

    public static Value encode(@Nullable Object value) {
        Value.Builder encoded = Value.newBuilder();
        if (value instanceof Long number) {
            encoded.setInteger(number);
        } else if (value instanceof String text) {
            encoded.setText(text);
        } else if (value instanceof BigDecimal number) {
            encoded.setDecimal(DecimalValue.newBuilder()
                    .setUnscaled(ByteString.copyFrom(number.unscaledValue().toByteArray()))
                    .setScale(number.scale()));
        } else if (value instanceof LocalDate date) {
            encoded.setDate(date.toEpochDay());
        } else if (value instanceof Boolean truth) {
            encoded.setBoolean(truth);
        } else if (value instanceof Double number) {
            encoded.setDoublePrecision(number);
        } else if (value instanceof Float number) {
            encoded.setReal(number);
        } else if (value instanceof ByteString bytes) {
            encoded.setBinary(bytes);
        } else if (value instanceof UUID uuid) {
            encoded.setUuid(ByteString.copyFrom(ByteBuffer.allocate(16)
                    .putLong(uuid.getMostSignificantBits())
                    .putLong(uuid.getLeastSignificantBits())
                    .flip()));
        } else if (value instanceof LocalTime time) {
            encoded.setTime(Micros.of(time));
        } else if (value instanceof LocalDateTime timestamp) {
            encoded.setTimestamp(Micros.of(timestamp));
        } else if (value instanceof Instant instant) {
            encoded.setTimestampTz(Micros.of(instant));
        } else if (value instanceof Interval interval) {
            encoded.setInterval(IntervalValue.newBuilder()
                    .setMonths(interval.months())
                    .setDays(interval.days())
                    .setMicros(interval.micros()));
        } else if (value != null) {
            throw new IllegalArgumentException("not a SQL value: " + value.getClass());
        }
        return encoded.build();
    }

    public static @Nullable Object decode(Value value) {
        try {
            return read(value);
        } catch (NumberFormatException | ArithmeticException | BufferUnderflowException | DateTimeException e) {
            throw Problem.MALFORMED_MESSAGE.with("a value cannot be read").causedBy(e);
        }
    }

    private static @Nullable Object read(Value value) {
        return switch (value.getKindCase()) {
            case KIND_NOT_SET -> null;
            case BOOLEAN -> value.getBoolean();
            case INTEGER -> value.getInteger();
            case DECIMAL ->
                new BigDecimal(
                        new BigInteger(value.getDecimal().getUnscaled().toByteArray()),
                        value.getDecimal().getScale());
            case REAL -> value.getReal();
            case DOUBLE_PRECISION -> value.getDoublePrecision();
            case TEXT -> value.getText();
            case BINARY -> value.getBinary();
            case UUID -> {
                ByteBuffer bytes = value.getUuid().asReadOnlyByteBuffer();
                yield new UUID(bytes.getLong(), bytes.getLong());
            }
            case DATE -> LocalDate.ofEpochDay(value.getDate());
            case TIME -> Micros.toTime(value.getTime());
            case TIMESTAMP -> Micros.toTimestamp(value.getTimestamp());
            case TIMESTAMP_TZ -> Micros.toInstant(value.getTimestampTz());
            case INTERVAL ->
                new Interval(
                        value.getInterval().getMonths(),
                        value.getInterval().getDays(),
                        value.getInterval().getMicros());
        };
    }
}
