package org.agoradb.optimizer.parse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.grammar.GrammarConstants;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Place;

/** Reads the names of types, with PostgreSQL's aliases. */
final class TypeParser {
    private static final int LONGEST_DECLARED_TEXT = 10_485_760;
    private static final int REAL_BITS = 24;
    private static final Set<String> UNITS = Set.of("year", "month", "day", "hour", "minute", "second");
    private static final Map<String, SqlType> NAMES = names(Map.ofEntries(
            Map.entry("boolean bool", SqlType.BOOLEAN),
            Map.entry("smallint int2", SqlType.SMALLINT),
            Map.entry("integer int int4", SqlType.INTEGER),
            Map.entry("bigint int8", SqlType.BIGINT),
            Map.entry("numeric decimal dec", SqlType.NUMERIC),
            Map.entry("real float4", SqlType.REAL),
            Map.entry("double float float8", SqlType.DOUBLE),
            Map.entry("char character", new SqlType(SqlType.Kind.CHAR, 1, 0)),
            Map.entry("bpchar", new SqlType(SqlType.Kind.CHAR, 0, 0)),
            Map.entry("varchar", SqlType.varchar(0)),
            Map.entry("text", SqlType.TEXT),
            Map.entry("bytea", SqlType.BYTEA),
            Map.entry("uuid", SqlType.UUID),
            Map.entry("date", SqlType.DATE),
            Map.entry("time", SqlType.TIME),
            Map.entry("timestamp", SqlType.TIMESTAMP),
            Map.entry("timestamptz", SqlType.TIMESTAMPTZ),
            Map.entry("interval", SqlType.INTERVAL)));

    private final Tokens tokens;

    TypeParser(Tokens tokens) {
        this.tokens = tokens;
    }

    private static Map<String, SqlType> names(Map<String, SqlType> aliases) {
        Map<String, SqlType> names = new HashMap<>();
        aliases.forEach((words, type) -> Stream.of(words.split(" ")).forEach(word -> names.put(word, type)));
        return Map.copyOf(names);
    }

    /** Whether a type and then a quoted text are next, as in {@code DATE '2026-01-01'}. */
    boolean atTypedLiteral() {
        if (!NAMES.containsKey(tokens.word())) {
            return false;
        }
        int ahead = tokens.word(1).equals("precision") || tokens.word(1).equals("varying") ? 2 : 1;
        ahead += tokens.word(ahead).equals("(") && tokens.word(ahead + 2).equals(")") ? 3 : 0;
        ahead += tokens.word(ahead).startsWith("with") && tokens.word(ahead + 2).equals("zone") ? 3 : 0;
        return tokens.peek(ahead).kind == GrammarConstants.QUOTED_STRING;
    }

    SqlType type() {
        Place place = tokens.place();
        String name = tokens.name();
        SqlType type = NAMES.get(name);
        if (type == null) {
            throw place.mark(Problem.NO_SUCH_OBJECT.with("type", name).hint(Spelling.suggestion(name, NAMES.keySet())));
        }
        if (name.equals("double")) {
            tokens.accept("precision");
        }
        SqlType base = type.is(SqlType.Kind.CHAR) && tokens.accept("varying") ? SqlType.varchar(0) : type;
        List<Integer> sizes = tokens.optionalList(tokens::integer);
        SqlType sized = sizes.isEmpty() ? base : place.blame(() -> sized(name, base, sizes));
        if (tokens.at("[") || tokens.at("array")) {
            throw tokens.unsupported("an array type");
        } else if (name.equals("time") && tokens.at("with", "time")) {
            throw tokens.unsupported("TIME WITH TIME ZONE");
        } else if (name.equals("timestamp") && tokens.accept("with", "time", "zone")) {
            return new SqlType(SqlType.Kind.TIMESTAMPTZ, sized.precision(), 0);
        }
        tokens.accept("without", "time", "zone");
        return sized;
    }

    private static SqlType sized(String name, SqlType type, List<Integer> sizes) {
        int size = sizes.get(0);
        if (type.isDecimal() && sizes.size() <= 2) {
            int scale = sizes.size() == 2 ? sizes.get(1) : 0;
            if (size < 1 || size > SqlType.MAX_DIGITS || scale > size) {
                throw Problem.BAD_ARGUMENT.with(
                        "a decimal's precision must be from 1 to " + SqlType.MAX_DIGITS + ", and its scale no greater");
            }
            return SqlType.decimal(size, scale);
        } else if (sizes.size() == 1 && name.equals("float")) {
            return size <= REAL_BITS ? SqlType.REAL : SqlType.DOUBLE;
        } else if (sizes.size() == 1 && name.startsWith("time")) {
            return new SqlType(type.kind(), Math.min(size, SqlType.FRACTION_DIGITS), 0);
        } else if (sizes.size() == 1 && type.isText() && !type.is(SqlType.Kind.TEXT)) {
            if (size < 1 || size > LONGEST_DECLARED_TEXT) {
                throw Problem.BAD_ARGUMENT.with(
                        "the length of " + name + " must be from 1 to " + LONGEST_DECLARED_TEXT);
            }
            return new SqlType(type.kind(), size, 0);
        }
        throw Problem.SYNTAX.with("type " + name + " does not take that modifier");
    }

    /** The literal that this text and the units after it make, as in {@code INTERVAL '3' MONTH}. */
    Expr interval(String text, Place place) {
        if (!UNITS.contains(tokens.word())) {
            return new Expr.Cast(new Expr.Constant(text, place), SqlType.INTERVAL, place);
        }
        String first = tokens.name();
        tokens.optionalList(tokens::integer);
        String last = tokens.after(tokens::name, "to").orElse(first);
        String spelled = text;
        if (text.matches("\\s*[+-]?[\\d.]+\\s*")) {
            spelled = text + " " + last;
        } else if (first.equals("minute") && last.equals("second")) {
            spelled = text.replaceFirst("^\\s*([+-]?)(\\d+:[\\d.]+)\\s*$", "$10:$2");
        }
        Expr whole = new Expr.Cast(new Expr.Constant(spelled, place), SqlType.INTERVAL, place);
        return last.equals("second")
                ? whole
                : new Expr.Invocation("date_trunc", List.of(new Expr.Constant(last, place), whole), place);
    }
}
