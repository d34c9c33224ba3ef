package org.agoradb.core.type;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Timestamps as microseconds since 1970, which is how they are stored and sent. */
public final class Micros {
    private Micros() {}

    public static long of(Instant instant) {
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond(), Interval.MICROS_PER_SECOND), instant.getNano() / 1000);
    }

    public static long of(LocalDateTime timestamp) {
        return of(timestamp.toInstant(ZoneOffset.UTC));
    }

    public static long of(LocalTime time) {
        return time.toNanoOfDay() / 1000;
    }

    public static Instant toInstant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    public static LocalDateTime toTimestamp(long micros) {
        return LocalDateTime.ofInstant(toInstant(micros), ZoneOffset.UTC);
    }

    public static LocalTime toTime(long micros) {
        return LocalTime.ofNanoOfDay(micros * 1000);
    }
}
