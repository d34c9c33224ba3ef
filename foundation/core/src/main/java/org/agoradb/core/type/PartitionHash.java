package org.agoradb.core.type;

import com.google.protobuf.ByteString;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The one hash that places rows, in tables and in exchanges alike. Equal values hash alike whatever their type: 2,
 * 2.00 and 2e0, or a date and its midnight. Stored rows depend on it, so a change needs a new {@link #VERSION}.
 */
public final class PartitionHash {
    public static final int VERSION = 1;

    /** Hashes lie in [0, SPACE). NULL hashes to 0. */
    public static final long SPACE = 1L << 32;

    private PartitionHash() {}

    public static long of(@Nullable Object value) {
        if (value == null) {
            return 0;
        } else if (value instanceof Number number) {
            return ofNumber(number.doubleValue());
        } else if (value instanceof Boolean truth) {
            return ofInteger(truth ? 1 : 0);
        } else if (value instanceof String || value instanceof UUID) {
            return ofBytes(value.toString().getBytes(StandardCharsets.UTF_8));
        } else if (value instanceof ByteString bytes) {
            return ofBytes(bytes.toByteArray());
        } else if (value instanceof LocalTime time) {
            return mix(Micros.of(time));
        } else if (value instanceof Interval interval) {
            return mix(interval.nominalMicros().longValue());
        }
        LocalDateTime at = Values.timestamp(value);
        return mix(at.toLocalDate().toEpochDay() * Interval.MICROS_PER_DAY + Micros.of(at.toLocalTime()));
    }

    public static long ofInteger(long value) {
        return ofNumber((double) value);
    }

    /** Text hashes as its UTF-8 bytes. */
    public static long ofBytes(byte[] bytes) {
        long hash = 0xcbf29ce484222325L;
        for (byte next : bytes) {
            hash = (hash ^ (next & 0xff)) * 0x100000001b3L;
        }
        return mix(hash);
    }

    /** Numbers hash as their nearest double, because that is how an exact number compares with a float. */
    private static long ofNumber(double value) {
        return mix(Double.doubleToLongBits(value + 0.0));
    }

    private static long mix(long bits) {
        long mixed = bits + 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return (mixed ^ (mixed >>> 31)) >>> 32;
    }
}
