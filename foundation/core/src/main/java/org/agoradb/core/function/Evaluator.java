package org.agoradb.core.function;

import java.time.DateTimeException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.search.Keywords;
import org.agoradb.core.search.Trigrams;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Applies a scalar function to values. */
public final class Evaluator {
    /** Left to the executor, which has the only definition of each. */
    private static final Set<ScalarFunction> UNKNOWN = Set.of(
            ScalarFunction.AND,
            ScalarFunction.OR,
            ScalarFunction.CASE,
            ScalarFunction.CASE_OF,
            ScalarFunction.COALESCE,
            ScalarFunction.PARAMETER,
            ScalarFunction.INVOKE,
            ScalarFunction.NOW,
            ScalarFunction.RANDOM,
            ScalarFunction.GEN_RANDOM_UUID,
            ScalarFunction.SQRT,
            ScalarFunction.CBRT,
            ScalarFunction.EXP,
            ScalarFunction.LN,
            ScalarFunction.LOG,
            ScalarFunction.DEGREES,
            ScalarFunction.RADIANS,
            ScalarFunction.SIN,
            ScalarFunction.COS,
            ScalarFunction.TAN,
            ScalarFunction.COT,
            ScalarFunction.ASIN,
            ScalarFunction.ACOS,
            ScalarFunction.ATAN,
            ScalarFunction.ATAN2,
            ScalarFunction.SINH,
            ScalarFunction.COSH,
            ScalarFunction.TANH,
            ScalarFunction.LOWER,
            ScalarFunction.UPPER,
            ScalarFunction.LIKE,
            ScalarFunction.ILIKE,
            ScalarFunction.TRANSLATE,
            ScalarFunction.BTRIM,
            ScalarFunction.LTRIM,
            ScalarFunction.RTRIM,
            ScalarFunction.LEFT,
            ScalarFunction.RIGHT,
            ScalarFunction.STRPOS,
            ScalarFunction.STARTS_WITH,
            ScalarFunction.REPLACE,
            ScalarFunction.MD5,
            ScalarFunction.SHA256,
            ScalarFunction.REGEXP_LIKE,
            ScalarFunction.REGEXP_COUNT,
            ScalarFunction.REGEXP_SUBSTR,
            ScalarFunction.REGEXP_REPLACE);

    private Evaluator() {}

    public static boolean knows(ScalarFunction function) {
        return !UNKNOWN.contains(function);
    }

    /** The result, fitted to its type. */
    public static @Nullable Object apply(ScalarFunction function, SqlType type, List<@Nullable Object> values) {
        if (function.isStrict() && values.stream().anyMatch(Objects::isNull)) {
            return null;
        }
        try {
            return Casts.cast(compute(function, type, new Arguments(values)), type);
        } catch (ArithmeticException e) {
            throw Problem.OUT_OF_RANGE.with(type);
        } catch (DateTimeException e) {
            throw Problem.DATETIME_OUT_OF_RANGE.with(String.valueOf(e.getMessage()));
        }
    }

    private static @Nullable Object compute(ScalarFunction function, SqlType type, Arguments in) {
        return switch (function) {
            case NOT -> in.get(0).equals(false);
            case IS_NULL -> in.isNull(0);
            case NOT_DISTINCT -> (in.isNull(0) || in.isNull(1)) ? in.isNull(0) == in.isNull(1) : order(in) == 0;
            case EQUAL -> order(in) == 0;
            case NOT_EQUAL -> order(in) != 0;
            case LESS -> order(in) < 0;
            case LESS_OR_EQUAL -> order(in) <= 0;
            case GREATER -> order(in) > 0;
            case GREATER_OR_EQUAL -> order(in) >= 0;
            case IN -> among(in);
            case GREATEST -> in.present(0).max(Values::compare).orElse(null);
            case LEAST -> in.present(0).min(Values::compare).orElse(null);
            case FAIL -> throw new AgoraException(in.text(0), in.text(1), "", 0, 0);
            case CAST -> in.get(0);
            case ASSIGN -> Casts.assign(in.get(0), type);
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE ->
                in.get(0) instanceof Number && type.isNumber()
                        ? Numbers.compute(function, type, in)
                        : TimeArithmetic.compute(function, in);
            case BIT_AND,
                    BIT_OR,
                    BIT_XOR,
                    BIT_NOT,
                    SHIFT_LEFT,
                    SHIFT_RIGHT,
                    ABS,
                    SIGN,
                    CEIL,
                    FLOOR,
                    ROUND,
                    TRUNC,
                    DIV,
                    GCD,
                    LCM,
                    POWER,
                    PI,
                    WIDTH_BUCKET -> Numbers.compute(function, type, in);
            case EXTRACT,
                    DATE_TRUNC,
                    DATE_BIN,
                    AGE,
                    TIMEZONE,
                    MAKE_DATE,
                    MAKE_TIME,
                    MAKE_TIMESTAMP,
                    JUSTIFY_DAYS,
                    JUSTIFY_HOURS,
                    TO_TIMESTAMP -> Calendars.compute(function, in);
            case TO_CHAR ->
                in.get(0) instanceof Number number
                        ? NumberPicture.format(number, in.text(1))
                        : TimePicture.format(in.get(0), in.text(1));
            case TEXT_MATCH -> Keywords.of(in.text(1), in.text(2), in.text(3)).match(in.text(0));
            case SIMILARITY -> Trigrams.similarity(in.text(0), in.text(1));
            case STRICT_WORD_SIMILARITY -> Trigrams.within(in.text(0), in.text(1));
            case TO_NUMBER -> NumberPicture.parse(in.text(0), in.text(1));
            default -> Texts.compute(function, in);
        };
    }

    private static int order(Arguments in) {
        return Values.compare(in.get(0), in.get(1));
    }

    private static @Nullable Boolean among(Arguments in) {
        if (in.isNull(0)) {
            return null;
        } else if (in.present(1).anyMatch(value -> Values.compare(in.get(0), value) == 0)) {
            return true;
        }
        return in.present(0).count() < in.size() ? null : Boolean.FALSE;
    }
}
