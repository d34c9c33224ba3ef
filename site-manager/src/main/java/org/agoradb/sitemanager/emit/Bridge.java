package org.agoradb.sitemanager.emit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.type.Values;

/**
 * Carries a call from DuckDB to Java and its result back. DuckDB's Java functions cannot take every type, so values
 * cross as text, after a first argument that names the function and the types.
 */
final class Bridge {
    static final String FUNCTION = "agora_call";

    private Bridge() {}

    /** What a first argument says. */
    record Signature(ScalarFunction function, SqlType result, List<SqlType> parameters) {
        static Signature parse(String text) {
            List<String> words = List.of(text.split(" ", -1));
            List<SqlType> types = words.stream()
                    .skip(1)
                    .map(word -> word.split(":", -1))
                    .map(parts -> new SqlType(
                            SqlType.Kind.valueOf(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2])))
                    .toList();
            return new Signature(ScalarFunction.valueOf(words.get(0)), types.get(0), types.subList(1, types.size()));
        }

        @Override
        public String toString() {
            return Stream.concat(Stream.of(result), parameters.stream())
                    .map(type -> type.kind() + ":" + type.precision() + ":" + type.scale())
                    .collect(joining(" ", function + " ", ""));
        }
    }

    static String call(Call call, List<String> operands) {
        List<SqlType> types = call.operands().stream().map(Expression::type).toList();
        StringBuilder sql =
                new StringBuilder(FUNCTION + "('" + new Signature(call.function(), call.type(), types) + "'");
        for (int i = 0; i < operands.size(); i++) {
            sql.append(", ").append(encoded(operands.get(i), types.get(i)));
        }
        return decoded(sql + ")", call.type());
    }

    /** DuckDB's half of {@link #read}. */
    private static String encoded(String value, SqlType type) {
        return DuckSql.cast(
                switch (type.kind()) {
                    case BYTEA -> "hex(" + value + ")";
                    case DATE -> value + " - DATE '1970-01-01'";
                    case TIME, TIMESTAMP, TIMESTAMPTZ -> "epoch_us(" + value + ")";
                    default -> value;
                },
                SqlType.TEXT);
    }

    static Object read(String text, SqlType type) {
        return switch (type.kind()) {
            case BYTEA -> ByteString.copyFrom(HexFormat.of().parseHex(text));
            case DATE -> LocalDate.ofEpochDay(Long.parseLong(text));
            case TIME -> Micros.toTime(Long.parseLong(text));
            case TIMESTAMP -> Micros.toTimestamp(Long.parseLong(text));
            case TIMESTAMPTZ -> Micros.toInstant(Long.parseLong(text));
            case DECIMAL -> new BigDecimal(text);
            case NUMERIC -> ValueText.trimmed(new BigDecimal(text));
            case SMALLINT, INTEGER, BIGINT -> Long.parseLong(text);
            case REAL, DOUBLE -> requireNonNull(Casts.cast(text.equals("-nan") ? "NaN" : text, type));
            default -> ValueText.parse(text, type);
        };
    }

    static String write(Object value) {
        if (value instanceof ByteString bytes) {
            return HexFormat.of().formatHex(bytes.toByteArray());
        } else if (value instanceof LocalDate date) {
            return Long.toString(date.toEpochDay());
        } else if (value instanceof LocalDateTime || value instanceof Instant) {
            return Long.toString(Micros.of(Values.timestamp(value)));
        } else if (value instanceof Interval span) {
            return span.months() + " months " + span.days() + " days " + span.micros() + " microseconds";
        }
        return ValueText.format(value);
    }

    /** DuckDB's half of {@link #write}. */
    static String decoded(String text, SqlType type) {
        return switch (type.kind()) {
            case BYTEA -> "from_hex(" + text + ")";
            case DATE -> "(DATE '1970-01-01' + " + DuckSql.cast(text, SqlType.INTEGER) + ")";
            case TIMESTAMP, TIMESTAMPTZ -> "make_timestamp(" + DuckSql.cast(text, SqlType.BIGINT) + ")";
            default -> DuckSql.cast(text, type);
        };
    }
}
