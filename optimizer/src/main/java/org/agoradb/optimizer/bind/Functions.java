package org.agoradb.optimizer.bind;

import static org.agoradb.core.type.SqlType.BIGINT;
import static org.agoradb.core.type.SqlType.BOOLEAN;
import static org.agoradb.core.type.SqlType.BYTEA;
import static org.agoradb.core.type.SqlType.DATE;
import static org.agoradb.core.type.SqlType.DOUBLE;
import static org.agoradb.core.type.SqlType.INTEGER;
import static org.agoradb.core.type.SqlType.INTERVAL;
import static org.agoradb.core.type.SqlType.NUMERIC;
import static org.agoradb.core.type.SqlType.TEXT;
import static org.agoradb.core.type.SqlType.TIME;
import static org.agoradb.core.type.SqlType.TIMESTAMP;
import static org.agoradb.core.type.SqlType.TIMESTAMPTZ;
import static org.agoradb.optimizer.bind.Overloads.ANY;
import static org.agoradb.optimizer.bind.Overloads.EXACT;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.function.TimeField;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Lists;

/** The scalar functions that a statement can name, and the calls that each comes down to. */
final class Functions {
    private static final Expression NOW = new Call(ScalarFunction.NOW, TIMESTAMPTZ);
    private static final Overloads ALL = new Functions().table;

    private final Overloads table = new Overloads();

    private Functions() {
        conditionals();
        numbers();
        texts();
        patterns();
        times();
    }

    static Optional<Expression> find(String name, List<Expression> arguments) {
        return ALL.find(name, arguments);
    }

    static Set<String> names() {
        return ALL.names();
    }

    /** Functions whose names are their own, in lower case. */
    private void calls(String names, SqlType result, SqlType... parameters) {
        Stream.of(names.split(" ")).forEach(name -> table.call(name, function(name), result, parameters));
    }

    private static ScalarFunction function(String name) {
        return ScalarFunction.valueOf(name.toUpperCase(Locale.ROOT));
    }

    private Expression use(String name, Expression... arguments) {
        return table.find(name, List.of(arguments)).orElseThrow();
    }

    private void conditionals() {
        for (String name : List.of("coalesce", "greatest", "least")) {
            table.variadic(name, in -> in.isEmpty() ? Optional.empty() : Optional.of(alike(function(name), in)));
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

    private static Expression nullIf(Expression first, Expression second) {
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
                            ? Optional.of(rounded(function(name), in, 0))
                            : Optional.empty());
        }
        for (String name : List.of("round", "trunc")) {
            table.define(name, in -> rounded(function(name), in, places(in.get(1))), EXACT, INTEGER);
        }
        table.variadic("ceiling", in -> table.find("ceil", in));
        calls("round trunc", DOUBLE, DOUBLE, INTEGER);
        calls(
                "abs ceil floor round trunc sign sqrt cbrt exp ln log degrees radians sin cos tan cot asin acos atan sinh cosh tanh",
                DOUBLE,
                DOUBLE);
        table.call("log10", ScalarFunction.LOG, DOUBLE, DOUBLE);
        table.define("log", in -> Operators.infix("/", use("ln", in.get(1)), use("ln", in.get(0))), DOUBLE, DOUBLE);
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
        calls("div", SqlType.decimal(SqlType.MAX_DIGITS, 0), EXACT, EXACT);
        calls("gcd lcm", BIGINT, BIGINT, BIGINT);
        calls("atan2", DOUBLE, DOUBLE, DOUBLE);
        calls("pi random", DOUBLE);
        calls("width_bucket", INTEGER, DOUBLE, DOUBLE, DOUBLE, INTEGER);
        calls("gen_random_uuid", SqlType.UUID);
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

    private void texts() {
        table.call("length char_length character_length", ScalarFunction.LENGTH, INTEGER, TEXT);
        table.define(
                "octet_length", in -> new Call(ScalarFunction.OCTET_LENGTH, INTEGER, Coercion.padded(in.get(0))), TEXT);
        calls("length octet_length", INTEGER, BYTEA);
        table.variadic(
                "bit_length",
                in -> table.find("octet_length", in).map(bytes -> Operators.infix("*", bytes, Literal.of(Byte.SIZE))));
        calls("lower upper initcap reverse md5", TEXT, TEXT);
        for (SqlType type : List.of(TEXT, BYTEA)) {
            table.variadic(
                    "substring substr",
                    in -> in.size() == 2 && !in.get(1).type().isInteger()
                            ? Optional.empty()
                            : Overloads.fitted(
                                            in,
                                            in.size() == 2 ? List.of(type, INTEGER) : List.of(type, INTEGER, INTEGER))
                                    .map(fit -> new Call(ScalarFunction.SUBSTRING, type, fit)));
        }
        table.define(
                "overlay",
                in -> use("overlay", in.get(0), in.get(1), in.get(2), use("length", in.get(1))),
                TEXT,
                TEXT,
                INTEGER);
        table.define("overlay", this::overlay, TEXT, TEXT, INTEGER, INTEGER);
        calls("left right repeat", TEXT, TEXT, INTEGER);
        table.call("strpos position", ScalarFunction.STRPOS, INTEGER, TEXT, TEXT);
        calls("starts_with", BOOLEAN, TEXT, TEXT);
        calls("btrim ltrim rtrim", TEXT, TEXT, TEXT);
        List.of("btrim", "ltrim", "rtrim").forEach(name -> table.defaulting(name, 1, " "));
        calls("lpad rpad", TEXT, TEXT, INTEGER, TEXT);
        List.of("lpad", "rpad").forEach(name -> table.defaulting(name, 2, " "));
        calls("replace translate", TEXT, TEXT, TEXT, TEXT);
        calls("split_part", TEXT, TEXT, TEXT, INTEGER);
        calls("ascii", INTEGER, TEXT);
        calls("chr", TEXT, INTEGER);
        table.variadic(
                "to_hex",
                in -> Overloads.fitted(in, List.of(BIGINT))
                        .map(wide -> new Call(
                                ScalarFunction.TO_HEX,
                                TEXT,
                                Operators.infix(
                                        "&",
                                        wide.get(0),
                                        Literal.of(in.get(0).type().equals(BIGINT) ? -1 : 0xFFFF_FFFFL)))));
        calls("md5", TEXT, BYTEA);
        calls("sha256", BYTEA, BYTEA);
        table.call("encode convert_from", ScalarFunction.ENCODE, TEXT, BYTEA, TEXT);
        table.call("decode convert_to", ScalarFunction.DECODE, BYTEA, TEXT, TEXT);
        table.variadic("concat", in -> table.find("concat_ws", Lists.join(List.of(Literal.of("")), in)));
        table.variadic(
                "concat_ws",
                in -> in.size() < 2 ? Optional.empty() : Optional.of(ofTexts(ScalarFunction.CONCAT_WS, in)));
        table.variadic(
                "format", in -> in.isEmpty() ? Optional.empty() : Optional.of(ofTexts(ScalarFunction.FORMAT, in)));
        table.define("quote_nullable", in -> use("format", Literal.of("%L"), in.get(0)), ANY);
        table.define("quote_literal", in -> nullIf(use("quote_nullable", in.get(0)), Literal.of("NULL")), ANY);
        table.define("quote_ident", in -> use("format", Literal.of("%I"), in.get(0)), TEXT);
        table.define("pg_typeof", in -> Literal.of(in.get(0).type().toString().replaceFirst("\\(.*\\)", "")), ANY);
    }

    private Expression overlay(List<Expression> in) {
        Expression before = use("substr", in.get(0), Literal.of(1), Operators.infix("-", in.get(2), Literal.of(1)));
        return Operators.infix(
                "||",
                Operators.infix("||", before, in.get(1)),
                use("substr", in.get(0), Operators.infix("+", in.get(2), in.get(3))));
    }

    /** A call on any values as they are shown, which for a truth value is one letter. */
    private static Expression ofTexts(ScalarFunction function, List<Expression> values) {
        return new Call(
                function,
                TEXT,
                values.stream()
                        .map(value -> Coercion.convert(
                                Coercion.padded(value), value.type().equals(BOOLEAN) ? SqlType.varchar(1) : TEXT))
                        .toList());
    }

    private void patterns() {
        table.define("regexp_like", in -> flagged(ScalarFunction.REGEXP_LIKE, BOOLEAN, in), TEXT, TEXT, TEXT);
        table.defaulting("regexp_like", 2, "");
        table.define("regexp_replace", in -> flagged(ScalarFunction.REGEXP_REPLACE, TEXT, in), TEXT, TEXT, TEXT, TEXT);
        table.defaulting("regexp_replace", 3, "");
        table.define(
                "regexp_count",
                in -> new Call(ScalarFunction.REGEXP_COUNT, INTEGER, in.get(0), in.get(1), Literal.of("")),
                TEXT,
                TEXT);
        table.define("regexp_substr", in -> matched(in, 0), TEXT, TEXT);
        table.define(
                "substring",
                in -> matched(
                        in,
                        constant(in.get(1), "pattern")
                                        .replaceAll("\\\\.|\\[[^]]*]|\\(\\?", "")
                                        .contains("(")
                                ? 1
                                : 0),
                TEXT,
                TEXT);
    }

    private static Expression matched(List<Expression> in, int group) {
        return new Call(ScalarFunction.REGEXP_SUBSTR, TEXT, in.get(0), in.get(1), Literal.of(group), Literal.of(""));
    }

    private static Expression flagged(ScalarFunction function, SqlType type, List<Expression> in) {
        String flags = constant(in.get(in.size() - 1), "flags");
        if (!flags.matches("[gicnms]*")) {
            throw Problem.BAD_ARGUMENT.with("invalid regular expression option: \"" + flags + "\"");
        }
        return new Call(function, type, in);
    }

    private static String constant(Expression value, String what) {
        if (value instanceof Literal literal && literal.value() instanceof String text) {
            return text;
        }
        throw Problem.NOT_SUPPORTED.with("computing the " + what + " of this function");
    }

    private void times() {
        table.define("now current_timestamp statement_timestamp transaction_timestamp", in -> NOW);
        Map.of("current_date", DATE, "localtimestamp", TIMESTAMP, "localtime current_time", TIME)
                .forEach((names, type) -> table.define(names, in -> Coercion.convert(NOW, type)));
        table.define("date", in -> Coercion.cast(in.get(0), DATE), ANY);
        table.variadic("extract", in -> in.size() == 2 ? extracted(in.get(0), in.get(1)) : Optional.empty());
        table.variadic("date_part", in -> table.find("extract", in).map(part -> Coercion.convert(part, DOUBLE)));
        for (SqlType type : List.of(TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
            calls("date_trunc", type, TEXT, type);
            calls("to_char", TEXT, type, TEXT);
        }
        for (SqlType type : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            calls("date_bin", type, INTERVAL, type, type);
            calls("timezone", type.equals(TIMESTAMP) ? TIMESTAMPTZ : TIMESTAMP, TEXT, type);
        }
        table.define(
                "date_trunc",
                in -> use("timezone", in.get(2), use("date_trunc", in.get(0), use("timezone", in.get(2), in.get(1)))),
                TEXT,
                TIMESTAMPTZ,
                TEXT);
        calls("age", INTERVAL, TIMESTAMPTZ, TIMESTAMPTZ);
        table.define("age", in -> use("age", use("current_date"), in.get(0)), TIMESTAMPTZ);
        calls("make_date", DATE, INTEGER, INTEGER, INTEGER);
        calls("make_time", TIME, INTEGER, INTEGER, DOUBLE);
        calls("make_timestamp", TIMESTAMP, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE);
        table.define(
                "make_interval", Functions::interval, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE);
        calls("justify_days justify_hours", INTERVAL, INTERVAL);
        table.define("justify_interval", in -> use("justify_days", use("justify_hours", in.get(0))), INTERVAL);
        calls("to_char", TEXT, EXACT, TEXT);
        calls("to_char", TEXT, DOUBLE, TEXT);
        calls("to_number", NUMERIC, TEXT, TEXT);
        calls("to_timestamp", TIMESTAMPTZ, DOUBLE);
        calls("to_timestamp", TIMESTAMPTZ, TEXT, TEXT);
        table.define("to_date", in -> Coercion.convert(use("to_timestamp", in.get(0), in.get(1)), DATE), TEXT, TEXT);
    }

    private static Expression interval(List<Expression> counts) {
        List<String> units = List.of("1 year", "1 month", "1 week", "1 day", "1 hour", "1 minute", "1 second");
        return IntStream.range(0, units.size())
                .mapToObj(i ->
                        Operators.infix("*", new Literal(INTERVAL, Casts.cast(units.get(i), INTERVAL)), counts.get(i)))
                .reduce((a, b) -> Operators.infix("+", a, b))
                .orElseThrow();
    }

    private static Optional<Expression> extracted(Expression field, Expression moment) {
        SqlType from = moment.type();
        if (!Coercion.settled(field).type().isText()
                || !(from.isPointInTime() || from.is(SqlType.Kind.TIME) || from.equals(INTERVAL))) {
            return Optional.empty();
        }
        SqlType type = NUMERIC;
        if (field instanceof Literal literal && literal.value() instanceof String name) {
            type = switch (TimeField.named(name)) {
                case EPOCH, SECOND -> SqlType.decimal(24, from.equals(DATE) ? 0 : 6);
                case MILLISECOND -> SqlType.decimal(8, 3);
                case JULIAN -> NUMERIC;
                default -> SqlType.decimal(10, 0);
            };
        }
        return Optional.of(new Call(ScalarFunction.EXTRACT, type, Coercion.settled(field), moment));
    }
}
