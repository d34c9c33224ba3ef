package org.agoradb.core.function;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.DateTimeText;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.Values;

/** Takes dates and times apart and puts them together. */
final class Calendars {
    private static final long MICROS_PER_MINUTE = 60 * Interval.MICROS_PER_SECOND;
    private static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

    private Calendars() {}

    static Object compute(ScalarFunction function, Arguments in) {
        return switch (function) {
            case EXTRACT -> extract(TimeField.named(in.text(0)), in.get(1));
            case DATE_TRUNC ->
                in.get(1) instanceof Interval span
                        ? truncate(TimeField.named(in.text(0)), span)
                        : truncate(TimeField.named(in.text(0)), in.timestamp(1));
            case DATE_BIN -> bin(in.interval(0), Micros.of(in.timestamp(1)), Micros.of(in.timestamp(2)));
            case AGE -> age(in.timestamp(0), in.timestamp(1));
            case TIMEZONE ->
                in.get(1) instanceof Instant instant
                        ? LocalDateTime.ofInstant(instant, DateTimeText.zone(in.text(0)))
                        : DateTimeText.instant(in.timestamp(1), DateTimeText.zone(in.text(0)));
            case MAKE_DATE -> date(in);
            case MAKE_TIME -> time(in, 0);
            case MAKE_TIMESTAMP -> date(in).atTime(time(in, 3));
            case JUSTIFY_HOURS -> justifyHours(in.interval(0));
            case JUSTIFY_DAYS -> justifyDays(in.interval(0));
            case TO_TIMESTAMP -> in.size() == 1 ? sinceEpoch(in.real(0)) : TimePicture.parse(in.text(0), in.text(1));
            default -> throw new IllegalArgumentException(function + " is not a calendar function");
        };
    }

    private static Object extract(TimeField field, Object value) {
        if (value instanceof Interval span) {
            return extract(field, span);
        } else if (value instanceof LocalTime time && field.isOfClock()) {
            return extract(field, new Interval(0, 0, Micros.of(time)));
        } else if (value instanceof LocalTime) {
            throw field.unsupportedFor("time");
        }
        LocalDateTime moment = Values.timestamp(value);
        long year = moment.getYear();
        return switch (field) {
            case EPOCH ->
                BigDecimal.valueOf(moment.toEpochSecond(ZoneOffset.UTC))
                        .add(BigDecimal.valueOf(moment.get(ChronoField.NANO_OF_SECOND), 9));
            case DAY -> (long) moment.getDayOfMonth();
            case DOW -> moment.getDayOfWeek().getValue() % 7L;
            case ISODOW -> (long) moment.getDayOfWeek().getValue();
            case DOY -> (long) moment.getDayOfYear();
            case WEEK -> moment.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case MONTH -> (long) moment.getMonthValue();
            case QUARTER -> moment.getLong(IsoFields.QUARTER_OF_YEAR);
            case YEAR -> withoutZero(year);
            case ISOYEAR -> withoutZero(moment.getLong(IsoFields.WEEK_BASED_YEAR));
            case DECADE -> Math.floorDiv(year, 10);
            case CENTURY -> withoutZero(Math.floorDiv(year + 99, 100));
            case MILLENNIUM -> withoutZero(Math.floorDiv(year + 999, 1000));
            case JULIAN ->
                moment.getLong(JulianFields.JULIAN_DAY)
                        + Micros.of(moment.toLocalTime()) / (double) Interval.MICROS_PER_DAY;
            case TIMEZONE -> 0L;
            default -> extract(field, moment.toLocalTime());
        };
    }

    private static Object extract(TimeField field, Interval span) {
        long months = span.months();
        return switch (field) {
            // A year is 365.25 days here, and a month that is left over is 30.
            case EPOCH ->
                BigDecimal.valueOf(months / 12 * 31_557_600
                                + (months % 12 * Interval.DAYS_PER_MONTH + span.days()) * 86_400)
                        .add(BigDecimal.valueOf(span.micros(), 6));
            case MICROSECOND -> span.micros() % MICROS_PER_MINUTE;
            case MILLISECOND -> BigDecimal.valueOf(span.micros() % MICROS_PER_MINUTE, 3);
            case SECOND -> BigDecimal.valueOf(span.micros() % MICROS_PER_MINUTE, 6);
            case MINUTE -> span.micros() % MICROS_PER_HOUR / MICROS_PER_MINUTE;
            case HOUR -> span.micros() / MICROS_PER_HOUR;
            case DAY -> (long) span.days();
            case MONTH -> months % 12;
            case QUARTER -> months % 12 / 3 + 1;
            case YEAR, DECADE, CENTURY, MILLENNIUM -> months / field.months();
            default -> throw field.unsupportedFor("interval");
        };
    }

    /** The year before 1 is 1 BC. */
    private static long withoutZero(long count) {
        return count > 0 ? count : count - 1;
    }

    private static LocalDateTime truncate(TimeField field, LocalDateTime moment) {
        LocalDate day = moment.toLocalDate();
        int years = field.months() / 12;
        LocalDate first = switch (field) {
            case WEEK -> day.with(DayOfWeek.MONDAY);
            case MONTH -> day.withDayOfMonth(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case YEAR, DECADE -> LocalDate.ofYearDay(Math.floorDiv(day.getYear(), years) * years, 1);
            case CENTURY, MILLENNIUM -> LocalDate.ofYearDay(Math.floorDiv(day.getYear() - 1, years) * years + 1, 1);
            default -> day;
        };
        Interval clock = new Interval(0, 0, Micros.of(moment.toLocalTime()));
        return first.atTime(
                field == TimeField.WEEK
                        ? LocalTime.MIDNIGHT
                        : Micros.toTime(truncate(field, clock).micros()));
    }

    private static Interval truncate(TimeField field, Interval span) {
        if (field.months() > 0) {
            return new Interval(span.months() / field.months() * field.months(), 0, 0);
        }
        long step = switch (field) {
            case MICROSECOND -> 1;
            case MILLISECOND -> 1000;
            case SECOND -> Interval.MICROS_PER_SECOND;
            case MINUTE -> MICROS_PER_MINUTE;
            case HOUR -> MICROS_PER_HOUR;
            case DAY -> Long.MAX_VALUE;
            default -> throw field.unsupportedFor("date_trunc");
        };
        return new Interval(span.months(), span.days(), span.micros() / step * step);
    }

    private static LocalDateTime bin(Interval stride, long moment, long origin) {
        long step = stride.nominalMicros().longValueExact();
        if (stride.months() != 0 || step <= 0) {
            throw Problem.BAD_ARGUMENT.with("the stride of date_bin must be positive and hold no months or years");
        }
        return Micros.toTimestamp(moment - Math.floorMod(Math.subtractExact(moment, origin), step));
    }

    private static Interval age(LocalDateTime later, LocalDateTime earlier) {
        if (later.isBefore(earlier)) {
            return TimeArithmetic.negate(age(earlier, later));
        }
        long micros = Micros.of(later.toLocalTime()) - Micros.of(earlier.toLocalTime());
        int days = later.getDayOfMonth() - earlier.getDayOfMonth() - (micros < 0 ? 1 : 0);
        int months = (later.getYear() - earlier.getYear()) * 12 + later.getMonthValue() - earlier.getMonthValue();
        return new Interval(
                days < 0 ? months - 1 : months,
                days < 0 ? days + earlier.toLocalDate().lengthOfMonth() : days,
                Math.floorMod(micros, Interval.MICROS_PER_DAY));
    }

    private static LocalDate date(Arguments in) {
        if (in.integer(0) == 0) {
            throw new DateTimeException("there is no year 0");
        }
        return LocalDate.of(in.integer(0) < 0 ? in.integer(0) + 1 : in.integer(0), in.integer(1), in.integer(2));
    }

    private static LocalTime time(Arguments in, int from) {
        double seconds = in.real(from + 2);
        return LocalTime.of(in.integer(from), in.integer(from + 1), (int) Math.floor(seconds))
                .plus(Math.round(seconds % 1 * 1e6), ChronoUnit.MICROS);
    }

    private static Instant sinceEpoch(double seconds) {
        if (Double.isNaN(seconds)) {
            throw new DateTimeException("NaN");
        }
        return Micros.toInstant(Math.round(seconds * 1e6));
    }

    private static Interval justifyHours(Interval span) {
        long micros = Math.addExact(Math.multiplyExact(span.days(), Interval.MICROS_PER_DAY), span.micros());
        return new Interval(span.months(), (int) (micros / Interval.MICROS_PER_DAY), micros % Interval.MICROS_PER_DAY);
    }

    private static Interval justifyDays(Interval span) {
        long days = (long) span.months() * Interval.DAYS_PER_MONTH + span.days();
        return new Interval(
                Math.toIntExact(days / Interval.DAYS_PER_MONTH), (int) (days % Interval.DAYS_PER_MONTH), span.micros());
    }
}
