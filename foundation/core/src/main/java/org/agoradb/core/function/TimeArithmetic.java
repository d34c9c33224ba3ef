package org.agoradb.core.function;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.function.DoubleUnaryOperator;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.Values;

/** Sums, differences and multiples of dates, times and intervals. The optimizer puts an interval's factor second. */
final class TimeArithmetic {
    private TimeArithmetic() {}

    static Object compute(ScalarFunction function, Arguments in) {
        return switch (function) {
            case ADD -> add(in.get(0), in.get(1));
            case SUBTRACT -> subtract(in.get(0), in.get(1));
            case NEGATE -> negate(in.interval(0));
            case MULTIPLY -> scale(in.interval(0), part -> part * in.real(1));
            case DIVIDE -> {
                if (in.real(1) == 0) {
                    throw Problem.DIVISION_BY_ZERO.with();
                }
                yield scale(in.interval(0), part -> part / in.real(1));
            }
            default -> throw new IllegalArgumentException(function + " does not apply to times");
        };
    }

    private static Object add(Object left, Object right) {
        if (right instanceof Long days) {
            return ((LocalDate) left).plusDays(days);
        } else if (right instanceof LocalTime time) {
            return ((LocalDate) left).atTime(time);
        }
        Interval span = (Interval) right;
        if (left instanceof Interval other) {
            return new Interval(
                    Math.addExact(other.months(), span.months()),
                    Math.addExact(other.days(), span.days()),
                    Math.addExact(other.micros(), span.micros()));
        } else if (left instanceof LocalTime time) {
            return time.plus(span.micros(), ChronoUnit.MICROS);
        }
        return Values.timestamp(left)
                .plusMonths(span.months())
                .plusDays(span.days())
                .plus(span.micros(), ChronoUnit.MICROS);
    }

    private static Object subtract(Object left, Object right) {
        if (right instanceof Long days) {
            return add(left, -days);
        } else if (right instanceof Interval span) {
            return add(left, negate(span));
        } else if (right instanceof LocalDate date) {
            return ChronoUnit.DAYS.between(date, (LocalDate) left);
        } else if (right instanceof LocalTime time) {
            return new Interval(0, 0, Micros.of((LocalTime) left) - Micros.of(time));
        }
        long micros = Math.subtractExact(Micros.of(Values.timestamp(left)), Micros.of(Values.timestamp(right)));
        return new Interval(0, (int) (micros / Interval.MICROS_PER_DAY), micros % Interval.MICROS_PER_DAY);
    }

    static Interval negate(Interval span) {
        return new Interval(
                Math.negateExact(span.months()), Math.negateExact(span.days()), Math.negateExact(span.micros()));
    }

    /** A fraction of a month becomes days, and a fraction of a day becomes time. */
    private static Interval scale(Interval span, DoubleUnaryOperator scaled) {
        double months = scaled.applyAsDouble(span.months());
        double days = scaled.applyAsDouble(span.days());
        double spilledDays = Math.rint(months % 1 * Interval.DAYS_PER_MONTH * 1e6) / 1e6;
        double spilledMicros = Math.rint((days % 1 + spilledDays % 1) * Interval.MICROS_PER_DAY);
        double micros =
                Math.rint(scaled.applyAsDouble((double) span.micros()) + spilledMicros % Interval.MICROS_PER_DAY);
        if (!(Math.abs(micros) < 0x1p63)) {
            throw new ArithmeticException();
        }
        return new Interval(
                Math.toIntExact((long) months),
                Math.toIntExact(Math.toIntExact((long) days)
                        + (long) spilledDays
                        + (long) (spilledMicros / Interval.MICROS_PER_DAY)),
                (long) micros);
    }
}
