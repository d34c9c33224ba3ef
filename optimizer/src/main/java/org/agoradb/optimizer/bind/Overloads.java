package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.agoradb.optimizer.rewrite.Lists;

/**
 * Functions by name, each with its forms in order of preference. As a parameter, {@link #ANY} takes any type and
 * {@link #EXACT} any integer or decimal, as a decimal.
 */
final class Overloads {
    static final SqlType ANY = SqlType.UNKNOWN;
    static final SqlType EXACT = SqlType.NUMERIC;

    private final Map<String, List<Function<List<Expression>, Optional<Expression>>>> forms = new HashMap<>();

    /** A form that is a call of one function. {@code names} are separated by blanks. */
    void call(String names, ScalarFunction function, SqlType result, SqlType... parameters) {
        define(names, arguments -> new Call(function, result, arguments), parameters);
    }

    /** Functions whose names are their own, in lower case. */
    void calls(String names, SqlType result, SqlType... parameters) {
        Stream.of(names.split(" ")).forEach(name -> call(name, function(name), result, parameters));
    }

    static ScalarFunction function(String name) {
        return ScalarFunction.valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** For one function's meaning in terms of another, whose form is known to exist. */
    Expression use(String name, Expression... arguments) {
        return find(name, List.of(arguments)).orElseThrow();
    }

    void define(String names, Function<List<Expression>, Expression> meaning, SqlType... parameters) {
        variadic(names, arguments -> fitted(arguments, List.of(parameters)).map(meaning));
    }

    /** A form that leaves out the last parameter of another. */
    void defaulting(String name, int given, Object last) {
        variadic(
                name,
                arguments -> arguments.size() == given
                        ? find(name, Lists.join(arguments, List.of(Coercion.literal(last))))
                        : Optional.empty());
    }

    void variadic(String names, Function<List<Expression>, Optional<Expression>> form) {
        Stream.of(names.split(" "))
                .forEach(name ->
                        forms.computeIfAbsent(name, key -> new ArrayList<>()).add(form));
    }

    Set<String> names() {
        return forms.keySet();
    }

    Optional<Expression> find(String name, List<Expression> arguments) {
        return forms.getOrDefault(name, List.of()).stream()
                .flatMap(form -> form.apply(arguments).stream())
                .findFirst();
    }

    static Optional<List<Expression>> fitted(List<Expression> arguments, List<SqlType> parameters) {
        boolean fit = arguments.size() == parameters.size()
                && IntStream.range(0, arguments.size())
                        .allMatch(i -> takes(parameters.get(i), arguments.get(i).type()));
        return fit
                ? Optional.of(IntStream.range(0, arguments.size())
                        .mapToObj(i -> fitted(arguments.get(i), parameters.get(i)))
                        .toList())
                : Optional.empty();
    }

    private static boolean takes(SqlType parameter, SqlType argument) {
        return argument.is(Kind.UNKNOWN)
                || switch (parameter.kind()) {
                    case UNKNOWN -> true;
                    case INTEGER, BIGINT -> argument.isInteger();
                    case NUMERIC -> argument.isExact();
                    case DOUBLE -> argument.isNumber();
                    case TEXT -> argument.isText();
                    case TIMESTAMPTZ -> argument.isPointInTime();
                    case INTERVAL -> argument.is(Kind.INTERVAL) || argument.is(Kind.TIME);
                    default -> argument.kind() == parameter.kind();
                };
    }

    private static Expression fitted(Expression argument, SqlType parameter) {
        Expression typed = Coercion.typed(argument, parameter);
        return switch (parameter.kind()) {
            case UNKNOWN, TEXT -> typed;
            case NUMERIC -> Coercion.asDecimal(typed);
            default -> Coercion.convert(typed, parameter);
        };
    }
}
