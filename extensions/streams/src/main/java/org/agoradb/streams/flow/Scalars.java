package org.agoradb.streams.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.function.Evaluator;
import org.agoradb.core.function.Regexps;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Casts;
import org.jspecify.annotations.Nullable;

/** The built-in functions: those that {@link Evaluator} has, and those that a query over tables leaves to DuckDB. */
final class Scalars {
    private Scalars() {}

    /** Throws for a function that would give another answer on replay, or another than over a table. */
    static Function<List<@Nullable Object>, @Nullable Object> of(Call call) {
        if (Evaluator.knows(call.function())) {
            return values -> Evaluator.apply(call.function(), call.type(), values);
        }
        Function<List<Object>, Object> function = switch (call.function()) {
            case SQRT,
                    CBRT,
                    EXP,
                    LN,
                    LOG,
                    DEGREES,
                    RADIANS,
                    SIN,
                    COS,
                    TAN,
                    COT,
                    ASIN,
                    ACOS,
                    ATAN,
                    ATAN2,
                    SINH,
                    COSH,
                    TANH ->
                in -> number(
                        call.function(),
                        in.stream()
                                .mapToDouble(value -> ((Number) value).doubleValue())
                                .toArray());
            case LOWER, UPPER, TRANSLATE, BTRIM, LTRIM, RTRIM, LEFT, RIGHT, STRPOS, STARTS_WITH, REPLACE, MD5, SHA256 ->
                in -> text(call.function(), in);
            case LIKE, ILIKE ->
                matching(in -> like(call.is(ScalarFunction.ILIKE), (String) in.get(0), (String) in.get(1)));
            case REGEXP_LIKE ->
                matching(in -> Regexps.options((String) in.get(1))
                        + (Terms.isConstant(call.operand(1))
                                ? Regexps.translated((String) in.get(0))
                                : (String) in.get(0)));
            case NOW ->
                throw Problem.NOT_CONTINUOUS
                        .with("the present time")
                        .hint("A replay must give the same results. Use an event's own time.");
            default ->
                throw Problem.NOT_CONTINUOUS.with(
                        Ascii.toLowerCase(call.function().name()) + "()");
        };
        return values -> values.contains(null) ? null : Casts.cast(function.apply(List.copyOf(values)), call.type());
    }

    private static double number(ScalarFunction function, double[] in) {
        double x = in[0];
        if (function == ScalarFunction.SQRT && x < 0) {
            throw Problem.BAD_POWER.with("cannot take square root of a negative number");
        } else if ((function == ScalarFunction.ASIN || function == ScalarFunction.ACOS) && Math.abs(x) > 1) {
            throw Problem.OUT_OF_RANGE.with("input is");
        }
        double result = switch (function) {
            case SQRT -> Math.sqrt(x);
            case CBRT -> StrictMath.cbrt(x);
            case EXP -> StrictMath.exp(x);
            case LN -> StrictMath.log(positive(x));
            case LOG -> logarithm(in);
            case DEGREES -> Math.toDegrees(x);
            case RADIANS -> Math.toRadians(x);
            case SIN -> StrictMath.sin(x);
            case COS -> StrictMath.cos(x);
            case TAN -> StrictMath.tan(x);
            case COT -> 1 / StrictMath.tan(x);
            case ASIN -> StrictMath.asin(x);
            case ACOS -> StrictMath.acos(x);
            case ATAN -> StrictMath.atan(x);
            case ATAN2 -> StrictMath.atan2(x, in[1]);
            case SINH -> StrictMath.sinh(x);
            case COSH -> StrictMath.cosh(x);
            default -> StrictMath.tanh(x);
        };
        if (function == ScalarFunction.EXP && Double.isInfinite(result) && Double.isFinite(x)) {
            throw Problem.OUT_OF_RANGE.with("value");
        }
        return result;
    }

    private static double logarithm(double[] in) {
        double first = StrictMath.log10(positive(in[0]));
        if (in.length > 1 && first == 0) {
            throw Problem.DIVISION_BY_ZERO.with();
        }
        return in.length > 1 ? StrictMath.log10(positive(in[1])) / first : first;
    }

    private static double positive(double x) {
        if (x <= 0) {
            throw Problem.BAD_LOGARITHM.with("cannot take logarithm of " + (x == 0 ? "zero" : "a negative number"));
        }
        return x;
    }

    @SuppressWarnings("deprecation") // SQL asks for MD5 by name.
    private static Object text(ScalarFunction function, List<Object> in) {
        if (function == ScalarFunction.MD5 || function == ScalarFunction.SHA256) {
            byte[] bytes =
                    in.get(0) instanceof ByteString raw ? raw.toByteArray() : ((String) in.get(0)).getBytes(UTF_8);
            return function == ScalarFunction.MD5
                    ? Hashing.md5().hashBytes(bytes).toString()
                    : ByteString.copyFrom(Hashing.sha256().hashBytes(bytes).asBytes());
        }
        String text = (String) in.get(0);
        String other = in.size() > 1 && in.get(1) instanceof String second ? second : " ";
        return switch (function) {
            case LOWER -> of(text.codePoints().map(Character::toLowerCase));
            case UPPER -> of(text.codePoints().map(Character::toUpperCase));
            case TRANSLATE ->
                translated(text, other, ((String) in.get(2)).codePoints().toArray());
            case BTRIM -> trimmed(reversed(trimmed(reversed(text), other)), other);
            case LTRIM -> trimmed(text, other);
            case RTRIM -> reversed(trimmed(reversed(text), other));
            case LEFT -> left(text, (Long) in.get(1));
            case RIGHT -> reversed(left(reversed(text), (Long) in.get(1)));
            case STRPOS -> text.contains(other) ? text.codePointCount(0, text.indexOf(other)) + 1L : 0L;
            case STARTS_WITH -> text.startsWith(other);
            default -> other.isEmpty() ? text : text.replace(other, (String) in.get(2));
        };
    }

    private static String of(IntStream codePoints) {
        return codePoints
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    private static String reversed(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    private static String trimmed(String text, String characters) {
        return of(text.codePoints().dropWhile(c -> characters.indexOf(c) >= 0));
    }

    private static String left(String text, long count) {
        return of(text.codePoints()
                .limit(count >= 0 ? count : Math.max(0, text.codePointCount(0, text.length()) + count)));
    }

    private static String translated(String text, String from, int[] to) {
        return of(text.codePoints().flatMap(c -> {
            int position = from.indexOf(c) < 0 ? -1 : from.codePointCount(0, from.indexOf(c));
            return position >= to.length ? IntStream.empty() : IntStream.of(position < 0 ? c : to[position]);
        }));
    }

    /** {@code expression} makes a regular one of the operands after the first. The latest is kept compiled. */
    private static Function<List<Object>, Object> matching(Function<List<Object>, String> expression) {
        Map<List<Object>, Pattern> latest = new HashMap<>();
        return in -> {
            List<Object> written = in.subList(1, in.size());
            if (!latest.containsKey(written)) {
                latest.clear();
            }
            try {
                return latest.computeIfAbsent(written, same -> Pattern.compile(expression.apply(written)))
                        .matcher((String) in.get(0))
                        .find();
            } catch (PatternSyntaxException e) {
                throw Problem.BAD_PATTERN.with(e.getDescription());
            }
        };
    }

    private static String like(boolean anyCase, String pattern, String escape) {
        StringBuilder regular = new StringBuilder(anyCase ? "(?is)\\A" : "(?s)\\A");
        boolean escaped = false;
        for (int c : pattern.codePoints().toArray()) {
            if (!escaped && escape.indexOf(c) == 0) {
                escaped = true;
            } else {
                regular.append(
                        !escaped && c == '%'
                                ? ".*"
                                : !escaped && c == '_' ? "." : "\\x{" + Integer.toHexString(c) + "}");
                escaped = false;
            }
        }
        if (escaped) {
            throw Problem.BAD_PATTERN.with("a LIKE pattern must not end with its escape character");
        }
        return regular.append("\\z").toString();
    }
}
