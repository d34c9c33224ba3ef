package org.agoradb.core.function;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;

/** Arithmetic. Exact numbers are computed without bounds, and their type's bounds are applied afterwards. */
final class Numbers {
    private static final int MOST_PLACES = 400;
    private static final int GREATEST_EXACT_EXPONENT = 1000;

    private Numbers() {}

    static Object compute(ScalarFunction function, SqlType type, Arguments in) {
        int bits = type.typicalBytes() * Byte.SIZE;
        return switch (function) {
            case BIT_AND -> in.whole(0) & in.whole(1);
            case BIT_OR -> in.whole(0) | in.whole(1);
            case BIT_XOR -> in.whole(0) ^ in.whole(1);
            case BIT_NOT -> ~in.whole(0);
            case SHIFT_LEFT -> in.whole(0) << places(in, bits) << (Long.SIZE - bits) >> (Long.SIZE - bits);
            case SHIFT_RIGHT -> in.whole(0) >> places(in, bits);
            case PI -> Math.PI;
            case WIDTH_BUCKET -> bucket(in.real(0), in.real(1), in.real(2), in.whole(3));
            default -> type.isFloat() ? (Object) approximate(function, in) : exact(function, type, in);
        };
    }

    private static long places(Arguments in, int bits) {
        return in.whole(1) & (Math.max(bits, Integer.SIZE) - 1);
    }

    private static BigDecimal exact(ScalarFunction function, SqlType type, Arguments in) {
        BigDecimal x = in.exact(0);
        return switch (function) {
            case ADD -> x.add(in.exact(1));
            case SUBTRACT -> x.subtract(in.exact(1));
            case MULTIPLY -> x.multiply(in.exact(1));
            case DIVIDE ->
                x.divide(divisor(in), type.scale(), type.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_EVEN);
            case DIV -> x.divide(divisor(in), 0, RoundingMode.DOWN);
            case MODULO -> x.remainder(divisor(in));
            case NEGATE -> x.negate();
            case ABS -> x.abs();
            case SIGN -> BigDecimal.valueOf(x.signum());
            case CEIL -> x.setScale(0, RoundingMode.CEILING);
            case FLOOR -> x.setScale(0, RoundingMode.FLOOR);
            case ROUND, TRUNC -> rounded(function, x, in);
            case GCD -> new BigDecimal(x.toBigInteger().gcd(in.exact(1).toBigInteger()));
            case LCM ->
                x.signum() == 0
                        ? x
                        : x.multiply(in.exact(1))
                                .abs()
                                .divide(exact(ScalarFunction.GCD, type, in), RoundingMode.UNNECESSARY);
            case POWER -> power(x, in.exact(1));
            default -> throw new IllegalArgumentException(function + " is not arithmetic");
        };
    }

    private static double approximate(ScalarFunction function, Arguments in) {
        double x = in.real(0);
        if (function == ScalarFunction.DIVIDE && in.real(1) == 0) {
            throw Problem.DIVISION_BY_ZERO.with();
        }
        double result = switch (function) {
            case ADD -> x + in.real(1);
            case SUBTRACT -> x - in.real(1);
            case MULTIPLY -> x * in.real(1);
            case DIVIDE -> x / in.real(1);
            case NEGATE -> -x;
            case ABS -> Math.abs(x);
            case SIGN -> Double.isNaN(x) ? 0 : Math.signum(x) + 0.0;
            case CEIL -> Math.ceil(x);
            case FLOOR -> Math.floor(x);
            case ROUND, TRUNC -> {
                if (in.size() > 1 && Double.isFinite(x)) {
                    yield rounded(function, BigDecimal.valueOf(x), in).doubleValue();
                }
                yield function == ScalarFunction.ROUND ? Math.rint(x) : Math.copySign(Math.floor(Math.abs(x)), x);
            }
            case POWER -> power(x, in.real(1));
            default -> throw new IllegalArgumentException(function + " is not arithmetic");
        };
        if (Double.isInfinite(result) && IntStream.range(0, in.size()).allMatch(i -> Double.isFinite(in.real(i)))) {
            throw new ArithmeticException();
        }
        return result;
    }

    private static BigDecimal divisor(Arguments in) {
        if (in.exact(1).signum() == 0) {
            throw Problem.DIVISION_BY_ZERO.with();
        }
        return in.exact(1);
    }

    private static BigDecimal rounded(ScalarFunction function, BigDecimal x, Arguments in) {
        int places = in.size() > 1 ? (int) Math.max(-MOST_PLACES, Math.min(in.whole(1), MOST_PLACES)) : 0;
        return x.setScale(places, function == ScalarFunction.ROUND ? RoundingMode.HALF_UP : RoundingMode.DOWN);
    }

    private static BigDecimal power(BigDecimal base, BigDecimal exponent) {
        double near = power(base.doubleValue(), exponent.doubleValue());
        if (Double.isInfinite(near)) {
            throw new ArithmeticException();
        }
        boolean whole = exponent.stripTrailingZeros().scale() <= 0
                && Math.abs(exponent.doubleValue()) <= GREATEST_EXACT_EXPONENT;
        return whole
                ? base.pow(exponent.intValue(), new MathContext(2 * SqlType.MAX_DIGITS))
                : BigDecimal.valueOf(near);
    }

    private static double power(double base, double exponent) {
        if (base == 0 && exponent < 0) {
            throw Problem.BAD_POWER.with("zero raised to a negative power is undefined");
        } else if (base < 0 && Math.floor(exponent) < exponent) {
            throw Problem.BAD_POWER.with("a negative number raised to a non-integer power yields a complex result");
        }
        return StrictMath.pow(base, exponent);
    }

    private static long bucket(double value, double first, double last, long buckets) {
        double share = (value - first) / (last - first);
        if (buckets <= 0 || first == last || Double.isNaN(share)) {
            throw Problem.BAD_ARGUMENT.with("width_bucket needs two different finite bounds and a positive count");
        }
        return share < 0 ? 0 : share >= 1 ? buckets + 1 : (long) (buckets * (value - first) / (last - first)) + 1;
    }
}
