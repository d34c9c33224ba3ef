package org.agoradb.optimizer.bind;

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
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.agoradb.core.function.TimeField;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;

/** The functions of dates, times and intervals, and those that format by a picture. */
final class TimeFunctions {
    private static final Expression NOW = new Call(ScalarFunction.NOW, TIMESTAMPTZ);

    private final Overloads table;

    private TimeFunctions(Overloads table) {
        this.table = table;
    }

    static void addTo(Overloads table) {
        new TimeFunctions(table).times();
    }

    private void times() {
        table.define("now current_timestamp statement_timestamp transaction_timestamp", in -> NOW);
        Map.of("current_date", DATE, "localtimestamp", TIMESTAMP, "localtime current_time", TIME)
                .forEach((names, type) -> table.define(names, in -> Coercion.convert(NOW, type)));
        table.define("date", in -> Coercion.cast(in.get(0), DATE), ANY);
        table.variadic("extract", in -> in.size() == 2 ? extracted(in.get(0), in.get(1)) : Optional.empty());
        table.variadic("date_part", in -> table.find("extract", in).map(part -> Coercion.convert(part, DOUBLE)));
        for (SqlType type : List.of(TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
            table.calls("date_trunc", type, TEXT, type);
            table.calls("to_char", TEXT, type, TEXT);
        }
        for (SqlType type : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            table.calls("date_bin", type, INTERVAL, type, type);
            table.calls("timezone", type.equals(TIMESTAMP) ? TIMESTAMPTZ : TIMESTAMP, TEXT, type);
        }
        table.define(
                "date_trunc",
                in -> table.use(
                        "timezone",
                        in.get(2),
                        table.use("date_trunc", in.get(0), table.use("timezone", in.get(2), in.get(1)))),
                TEXT,
                TIMESTAMPTZ,
                TEXT);
        table.calls("age", INTERVAL, TIMESTAMPTZ, TIMESTAMPTZ);
        table.define("age", in -> table.use("age", table.use("current_date"), in.get(0)), TIMESTAMPTZ);
        table.calls("make_date", DATE, INTEGER, INTEGER, INTEGER);
        table.calls("make_time", TIME, INTEGER, INTEGER, DOUBLE);
        table.calls("make_timestamp", TIMESTAMP, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE);
        table.define(
                "make_interval", TimeFunctions::interval, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE);
        table.calls("justify_days justify_hours", INTERVAL, INTERVAL);
        table.define(
                "justify_interval", in -> table.use("justify_days", table.use("justify_hours", in.get(0))), INTERVAL);
        table.calls("to_char", TEXT, EXACT, TEXT);
        table.calls("to_char", TEXT, DOUBLE, TEXT);
        table.calls("to_number", NUMERIC, TEXT, TEXT);
        table.calls("to_timestamp", TIMESTAMPTZ, DOUBLE);
        table.calls("to_timestamp", TIMESTAMPTZ, TEXT, TEXT);
        table.define(
                "to_date", in -> Coercion.convert(table.use("to_timestamp", in.get(0), in.get(1)), DATE), TEXT, TEXT);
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
