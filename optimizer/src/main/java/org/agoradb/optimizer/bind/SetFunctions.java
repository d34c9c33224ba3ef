package org.agoradb.optimizer.bind;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.agoradb.optimizer.rewrite.Lists;

/** The types that each aggregate and window function takes and gives. */
final class SetFunctions {
    private static final Map<String, SetFunction> ALIASES = Map.of(
            "avg",
            SetFunction.SUM,
            "any_value",
            SetFunction.MIN,
            "every",
            SetFunction.BOOL_AND,
            "stddev",
            SetFunction.STDDEV_SAMP,
            "variance",
            SetFunction.VAR_SAMP);

    static final Set<String> NAMES = Stream.concat(
                    ALIASES.keySet().stream(),
                    Stream.of(SetFunction.values())
                            .filter(function -> !function.invokes())
                            .map(function -> function.name().toLowerCase(Locale.ROOT)))
            .collect(toSet());

    private SetFunctions() {}

    record Form(List<Expression> arguments, SqlType result) {}

    /** An average starts as its sum. */
    static SetFunction named(String name) {
        return ALIASES.containsKey(name) ? ALIASES.get(name) : SetFunction.valueOf(name.toUpperCase(Locale.ROOT));
    }

    static boolean isOrderedSet(SetFunction function) {
        return function == SetFunction.PERCENTILE_CONT
                || function == SetFunction.PERCENTILE_DISC
                || function == SetFunction.MODE;
    }

    /** {@code first} is the type of the first argument, or of the order for a function that is {@code WITHIN GROUP}. */
    static Optional<Form> form(SetFunction function, List<Expression> arguments, SqlType first) {
        SqlType any = Overloads.ANY;
        SqlType real = SqlType.DOUBLE;
        return switch (function) {
            case COUNT -> Optional.of(new Form(Lists.map(arguments, Coercion::settled), SqlType.BIGINT));
            case SUM ->
                first.isNumber() || first.is(Kind.INTERVAL) ? form(arguments, sum(first), any) : Optional.empty();
            case MIN, MAX, FIRST_VALUE, LAST_VALUE -> form(arguments, first, any);
            case BOOL_AND, BOOL_OR -> form(arguments, SqlType.BOOLEAN, SqlType.BOOLEAN);
            case BIT_AND, BIT_OR, BIT_XOR -> first.isInteger() ? form(arguments, first, any) : Optional.empty();
            case INVOKE, INVOKE_SHARE, INVOKE_TOTAL -> Optional.empty();
            case STRING_AGG -> form(arguments, SqlType.TEXT, SqlType.TEXT, SqlType.TEXT);
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> form(arguments, real, real);
            case REGR_COUNT -> form(arguments, SqlType.BIGINT, real, real);
            case CORR,
                    COVAR_POP,
                    COVAR_SAMP,
                    REGR_AVGX,
                    REGR_AVGY,
                    REGR_INTERCEPT,
                    REGR_R2,
                    REGR_SLOPE,
                    REGR_SXX,
                    REGR_SXY,
                    REGR_SYY -> form(arguments, real, real, real);
            case PERCENTILE_CONT -> first.equals(real) ? form(arguments, real, real) : Optional.empty();
            case PERCENTILE_DISC -> form(arguments, first, real);
            case MODE -> form(arguments, first);
            case GROUPING ->
                arguments.isEmpty() || arguments.size() >= Integer.SIZE
                        ? Optional.empty()
                        : Optional.of(new Form(arguments, SqlType.INTEGER));
            case ROW_NUMBER, RANK, DENSE_RANK -> form(arguments, SqlType.BIGINT);
            case PERCENT_RANK, CUME_DIST -> form(arguments, real);
            case NTILE -> form(arguments, SqlType.INTEGER, SqlType.INTEGER);
            case NTH_VALUE -> form(arguments, first, any, SqlType.INTEGER);
            case LAG, LEAD ->
                arguments.size() == 3
                        ? shifted(arguments)
                        : form(arguments, first, any).or(() -> form(arguments, first, any, SqlType.INTEGER));
        };
    }

    private static Optional<Form> form(List<Expression> arguments, SqlType result, SqlType... parameters) {
        return Overloads.fitted(arguments, List.of(parameters)).map(fitted -> new Form(fitted, result));
    }

    private static Optional<Form> shifted(List<Expression> arguments) {
        SqlType type = Coercion.common(List.of(arguments.get(0), arguments.get(2)), "lag and lead");
        List<Expression> alike = List.of(
                Coercion.convert(arguments.get(0), type), arguments.get(1), Coercion.convert(arguments.get(2), type));
        return form(alike, type, Overloads.ANY, SqlType.INTEGER, Overloads.ANY);
    }

    private static SqlType sum(SqlType addend) {
        return switch (addend.kind()) {
            case SMALLINT, INTEGER -> SqlType.BIGINT;
            case BIGINT -> SqlType.decimal(SqlType.MAX_DIGITS, 0);
            case DECIMAL, NUMERIC -> new SqlType(addend.kind(), SqlType.MAX_DIGITS, addend.scale());
            default -> addend;
        };
    }
}
