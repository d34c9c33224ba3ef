package org.agoradb.optimizer.bind;

import static org.agoradb.core.type.SqlType.BIGINT;
import static org.agoradb.core.type.SqlType.DOUBLE;
import static org.agoradb.core.type.SqlType.INTEGER;
import static org.agoradb.core.type.SqlType.NUMERIC;
import static org.agoradb.optimizer.bind.Overloads.EXACT;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;

/** The scalar functions that a statement can name, and the calls that each comes down to. */
final class Functions {
    private static final Overloads ALL = new Functions().table;

    private final Overloads table = new Overloads();

    private Functions() {
        conditionals();
        numbers();
        TextFunctions.addTo(table);
        TimeFunctions.addTo(table);
    }

    static Optional<Expression> find(String name, List<Expression> arguments) {
        return ALL.find(name, arguments);
    }

    static Set<String> names() {
        return ALL.names();
    }

    private void conditionals() {
        for (String name : List.of("coalesce", "greatest", "least")) {
            table.variadic(
                    name, in -> in.isEmpty() ? Optional.empty() : Optional.of(alike(Overloads.function(name), in)));
        }
        table.variadic("num_nulls", in -> countOf(in, value -> Conditions.test(ScalarFunction.IS_NULL, value)));
        table.variadic("num_nonnulls", in -> countOf(in, Conditions::isNotNull));
        table.variadic("nullif", in -> in.size() == 2 ? Optional.of(nullIf(in.get(0), in.get(1))) : Optional.empty());
    }

    private static Optional<Expression> countOf(List<Expression> values, UnaryOperator<Expression> test) {
        return values.stream()
                .map(value -> Coercion.convert(test.apply(Coercion.settled(value)), INTEGER))
                .reduce((a, b) -> Operators.infix("+", a, b));
    }

    private static Expression alike(ScalarFunction function, List<Expression> values) {
        SqlType type = Coercion.common(values, function.name());
        return new Call(
                function,
                type,
                values.stream().map(value -> Coercion.convert(value, type)).toList());
    }

    static Expression nullIf(Expression first, Expression second) {
        Expression equal = Operators.compare(ScalarFunction.EQUAL, first, second);
        boolean keepsType = first.type().isDecimal() && second.type().isExact();
        Expression value = keepsType ? first : equal.operands().get(0);
        return new Call(ScalarFunction.CASE, value.type(), equal, Literal.nullOf(value.type()), value);
    }

    private void numbers() {
        table.variadic(
                "abs",
                in -> in.size() == 1 && in.get(0).type().isNumber()
                        ? Optional.of(new Call(ScalarFunction.ABS, in.get(0).type(), in))
                        : Optional.empty());
        for (String name : List.of("ceil", "floor", "round", "trunc", "sign")) {
            // PostgreSQL takes an integer for a float here.
            table.variadic(
                    name,
                    in -> in.size() == 1 && in.get(0).type().isDecimal()
                            ? Optional.of(rounded(Overloads.function(name), in, 0))
                            : Optional.empty());
        }
        for (String name : List.of("round", "trunc")) {
            table.define(name, in -> rounded(Overloads.function(name), in, places(in.get(1))), EXACT, INTEGER);
        }
        table.variadic("ceiling", in -> table.find("ceil", in));
        table.calls("round trunc", DOUBLE, DOUBLE, INTEGER);
        table.calls(
                "abs ceil floor round trunc sign sqrt cbrt exp ln log degrees radians sin cos tan cot asin acos atan sinh cosh tanh",
                DOUBLE,
                DOUBLE);
        table.call("log10", ScalarFunction.LOG, DOUBLE, DOUBLE);
        table.define(
                "log",
                in -> Operators.infix("/", table.use("ln", in.get(1)), table.use("ln", in.get(0))),
                DOUBLE,
                DOUBLE);
        table.variadic(
                "power pow",
                in -> in.stream().anyMatch(value -> value.type().isDecimal())
                        ? Overloads.fitted(in, List.of(EXACT, EXACT))
                                .map(exact -> new Call(ScalarFunction.POWER, NUMERIC, exact))
                        : Optional.empty());
        table.call("power pow", ScalarFunction.POWER, DOUBLE, DOUBLE, DOUBLE);
        table.variadic(
                "mod",
                in -> in.size() == 2
                        ? Operators.arithmetic(ScalarFunction.MODULO, in.get(0), in.get(1))
                        : Optional.empty());
        table.calls("div", SqlType.decimal(SqlType.MAX_DIGITS, 0), EXACT, EXACT);
        table.calls("gcd lcm", BIGINT, BIGINT, BIGINT);
        table.calls("atan2", DOUBLE, DOUBLE, DOUBLE);
        table.calls("pi random", DOUBLE);
        table.calls("width_bucket", INTEGER, DOUBLE, DOUBLE, DOUBLE, INTEGER);
        table.calls("gen_random_uuid", SqlType.UUID);
    }

    /** The places that rounding leaves; -1 when they are not known until it runs. */
    private static int places(Expression digits) {
        return digits instanceof Literal literal && literal.value() instanceof Long count && count <= NUMERIC.scale()
                ? (int) Math.max(0, count)
                : -1;
    }

    private static Expression rounded(ScalarFunction function, List<Expression> in, int places) {
        SqlType from = in.get(0).type();
        SqlType type = places < 0
                ? Coercion.decimal(SqlType.Kind.NUMERIC, Coercion.wholeDigits(from) + 1, from.scale())
                : Coercion.decimal(SqlType.Kind.DECIMAL, Coercion.wholeDigits(from) + 1, places);
        return new Call(function, type, in);
    }
}
