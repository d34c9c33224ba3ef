package org.agoradb.optimizer.bind;

import static org.agoradb.core.type.SqlType.BIGINT;
import static org.agoradb.core.type.SqlType.BOOLEAN;
import static org.agoradb.core.type.SqlType.BYTEA;
import static org.agoradb.core.type.SqlType.INTEGER;
import static org.agoradb.core.type.SqlType.TEXT;
import static org.agoradb.optimizer.bind.Overloads.ANY;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.search.Language;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Lists;

/** The functions of text, bytes and patterns. */
final class TextFunctions {
    private final Overloads table;

    private TextFunctions(Overloads table) {
        this.table = table;
    }

    static void addTo(Overloads table) {
        TextFunctions functions = new TextFunctions(table);
        functions.texts();
        functions.patterns();
    }

    private void texts() {
        table.call("length char_length character_length", ScalarFunction.LENGTH, INTEGER, TEXT);
        table.define(
                "octet_length", in -> new Call(ScalarFunction.OCTET_LENGTH, INTEGER, Coercion.padded(in.get(0))), TEXT);
        table.calls("length octet_length", INTEGER, BYTEA);
        table.variadic(
                "bit_length",
                in -> table.find("octet_length", in).map(bytes -> Operators.infix("*", bytes, Literal.of(Byte.SIZE))));
        table.calls("lower upper initcap reverse md5", TEXT, TEXT);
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
                in -> table.use("overlay", in.get(0), in.get(1), in.get(2), table.use("length", in.get(1))),
                TEXT,
                TEXT,
                INTEGER);
        table.define("overlay", this::overlay, TEXT, TEXT, INTEGER, INTEGER);
        table.calls("left right repeat", TEXT, TEXT, INTEGER);
        table.call("strpos position", ScalarFunction.STRPOS, INTEGER, TEXT, TEXT);
        table.calls("starts_with", BOOLEAN, TEXT, TEXT);
        table.calls("btrim ltrim rtrim", TEXT, TEXT, TEXT);
        List.of("btrim", "ltrim", "rtrim").forEach(name -> table.defaulting(name, 1, " "));
        table.calls("lpad rpad", TEXT, TEXT, INTEGER, TEXT);
        List.of("lpad", "rpad").forEach(name -> table.defaulting(name, 2, " "));
        table.calls("replace translate", TEXT, TEXT, TEXT, TEXT);
        table.calls("split_part", TEXT, TEXT, TEXT, INTEGER);
        table.calls("ascii", INTEGER, TEXT);
        table.calls("chr", TEXT, INTEGER);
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
        table.calls("md5", TEXT, BYTEA);
        table.calls("sha256", BYTEA, BYTEA);
        table.call("encode convert_from", ScalarFunction.ENCODE, TEXT, BYTEA, TEXT);
        table.call("decode convert_to", ScalarFunction.DECODE, BYTEA, TEXT, TEXT);
        table.variadic("concat", in -> table.find("concat_ws", Lists.join(List.of(Literal.of("")), in)));
        table.variadic(
                "concat_ws",
                in -> in.size() < 2 ? Optional.empty() : Optional.of(ofTexts(ScalarFunction.CONCAT_WS, in)));
        table.variadic(
                "format", in -> in.isEmpty() ? Optional.empty() : Optional.of(ofTexts(ScalarFunction.FORMAT, in)));
        table.define("quote_nullable", in -> table.use("format", Literal.of("%L"), in.get(0)), ANY);
        table.define(
                "quote_literal",
                in -> Functions.nullIf(table.use("quote_nullable", in.get(0)), Literal.of("NULL")),
                ANY);
        table.define("quote_ident", in -> table.use("format", Literal.of("%I"), in.get(0)), TEXT);
        table.define("pg_typeof", in -> Literal.of(in.get(0).type().toString().replaceFirst("\\(.*\\)", "")), ANY);
    }

    private Expression overlay(List<Expression> in) {
        Expression before =
                table.use("substr", in.get(0), Literal.of(1), Operators.infix("-", in.get(2), Literal.of(1)));
        return Operators.infix(
                "||",
                Operators.infix("||", before, in.get(1)),
                table.use("substr", in.get(0), Operators.infix("+", in.get(2), in.get(3))));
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
        table.calls("text_match", BOOLEAN, TEXT, TEXT, TEXT, TEXT);
        table.defaulting("text_match", 3, "");
        table.defaulting("text_match", 2, Language.ENGLISH.toString());
        table.calls("similarity strict_word_similarity", SqlType.DOUBLE, TEXT, TEXT);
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
}
