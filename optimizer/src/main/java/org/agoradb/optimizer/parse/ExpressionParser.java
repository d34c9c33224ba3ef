package org.agoradb.optimizer.parse;

import com.google.common.base.CharMatcher;
import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;
import org.agoradb.optimizer.grammar.Grammar;
import org.agoradb.optimizer.grammar.GrammarConstants;
import org.agoradb.optimizer.grammar.Token;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Limit;
import org.agoradb.optimizer.syntax.Place;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;

/** Reads expressions by climbing PostgreSQL's ladder of precedence. */
final class ExpressionParser {
    /** From the loosest to the tightest. */
    enum Level {
        NONE,
        OR,
        AND,
        NOT,
        IS,
        COMPARISON,
        MEMBERSHIP,
        OTHER,
        SUM,
        PRODUCT,
        POWER,
        ZONE,
        SIGN,
        CAST
    }

    private static final int LONGEST_NUMBER = 1000;

    private final Tokens tokens;
    private final TypeParser types;
    private final InvocationParser invocations;
    private final PredicateParser predicates;
    private int depth;

    ExpressionParser(Tokens tokens) {
        this.tokens = tokens;
        types = new TypeParser(tokens);
        invocations = new InvocationParser(tokens, this);
        predicates = new PredicateParser(tokens, this);
    }

    Expr expression() {
        return above(Level.NONE);
    }

    /** An expression whose operators all bind tighter than the level. */
    Expr above(Level floor) {
        int entered = depth;
        Limit.NESTING.check(++depth);
        Expr left = prefixed();
        for (Level level = level(); level.compareTo(floor) > 0; level = level()) {
            Limit.NESTING.check(++depth);
            left = continued(left, level);
        }
        depth = entered;
        return left;
    }

    private Level level() {
        return switch (tokens.word()) {
            case "or" -> Level.OR;
            case "and" -> Level.AND;
            case "is", "isnull", "notnull" -> Level.IS;
            case "=", "<>", "!=", "<", "<=", ">", ">=" -> Level.COMPARISON;
            case "between", "in", "like", "ilike", "similar", "overlaps" -> Level.MEMBERSHIP;
            case "not" ->
                Set.of("between", "in", "like", "ilike", "similar").contains(tokens.word(1))
                        ? Level.MEMBERSHIP
                        : Level.NONE;
            case "||", "&", "|", "#", "<<", ">>" -> Level.OTHER;
            case "+", "-" -> Level.SUM;
            case "*", "/", "%" -> Level.PRODUCT;
            case "^" -> Level.POWER;
            case "at" -> tokens.at("at", "time", "zone") ? Level.ZONE : Level.NONE;
            case "::", "collate" -> Level.CAST;
            default -> tokens.peek(0).kind == GrammarConstants.MATCH_OPERATOR ? Level.OTHER : Level.NONE;
        };
    }

    private Expr continued(Expr left, Level level) {
        Place place = tokens.place();
        String operator = tokens.word();
        if (level == Level.IS || level == Level.COMPARISON || level == Level.MEMBERSHIP) {
            return predicates.test(left, level);
        } else if (level == Level.OR || level == Level.AND) {
            List<Expr> operands = new ArrayList<>(List.of(left));
            while (tokens.accept(operator)) {
                operands.add(above(level));
            }
            Limit.LIST.check(operands.size());
            return new Expr.Operation(operator, operands, place);
        } else if (tokens.accept("::")) {
            return new Expr.Cast(left, types.type(), place);
        } else if (tokens.accept("at", "time", "zone")) {
            return new Expr.Invocation("timezone", List.of(above(level), left), place);
        } else if (tokens.accept("collate")) {
            if (!Set.of("C", "POSIX", "default", "ucs_basic").contains(tokens.label())) {
                throw place.mark(Problem.NOT_SUPPORTED.with("a collation other than \"C\""));
            }
            return left;
        }
        tokens.next();
        return new Expr.Operation(operator, place, left, above(level));
    }

    private Expr prefixed() {
        Place place = tokens.place();
        String operator = tokens.word();
        if (tokens.accept("not")) {
            return new Expr.Operation(operator, place, above(Level.NOT));
        } else if (tokens.accept("~")) {
            return new Expr.Operation(operator, place, above(Level.OTHER));
        } else if (!tokens.acceptAny("-", "+")) {
            return primary();
        }
        Expr operand = above(Level.SIGN);
        // The sign is part of a number, or the least integer of each type could not be written.
        return operator.equals("-")
                        && operand instanceof Expr.Constant constant
                        && constant.value() instanceof Number number
                ? number(
                        Values.exact(number).negate(),
                        number instanceof Long
                                || Values.exact(number).toBigInteger().bitLength() == Long.SIZE,
                        place)
                : new Expr.Operation(operator, place, operand);
    }

    private Expr primary() {
        Place place = tokens.place();
        return switch (tokens.peek(0).kind) {
            case GrammarConstants.UNSIGNED_INTEGER_LITERAL,
                    GrammarConstants.DECIMAL_NUMERIC_LITERAL,
                    GrammarConstants.APPROX_NUMERIC_LITERAL -> number(place);
            case GrammarConstants.QUOTED_STRING -> new Expr.Constant(text(), place);
            case GrammarConstants.C_STYLE_ESCAPED_STRING_LITERAL, GrammarConstants.UNICODE_STRING_LITERAL ->
                escaped(place);
            case GrammarConstants.BINARY_STRING_LITERAL -> bytes(place);
            case GrammarConstants.NUMBERED_PARAMETER ->
                new Expr.Parameter(Integer.parseInt(tokens.next().image.substring(1)) - 1, place);
            case GrammarConstants.TRUE, GrammarConstants.FALSE ->
                new Expr.Constant(tokens.next().kind == GrammarConstants.TRUE, place);
            case GrammarConstants.LPAREN -> {
                List<Expr> fields = parenthesized();
                yield fields.size() == 1 ? fields.get(0) : new Expr.Row(fields, place);
            }
            default -> worded(place);
        };
    }

    /** A query, or a list of values, in parentheses. */
    List<Expr> parenthesized() {
        return tokens.parenthesized(() -> {
            List<Expr> fields = new ArrayList<>(List.of(Nodes.expr(tokens.calcite(QueryParser::queryOrValue))));
            while (tokens.accept(",")) {
                fields.add(expression());
            }
            Limit.LIST.check(fields.size());
            return fields;
        });
    }

    private Expr worded(Place place) {
        if (tokens.accept("null")) {
            return new Expr.Constant(null, place);
        } else if (tokens.accept("default")) {
            return new Expr.Default(place);
        } else if (tokens.accept("case")) {
            return choice(place);
        } else if (tokens.accept("cast", "(")) {
            Expr operand = expression();
            tokens.expect("as");
            Expr cast = new Expr.Cast(operand, types.type(), place);
            tokens.expect(")");
            return cast;
        } else if (tokens.at("exists", "(")) {
            tokens.next();
            return new Expr.Exists(
                    tokens.parenthesized(() -> Nodes.query(tokens.calcite(QueryParser::queryOrValue))), place);
        } else if (tokens.at("row", "(")) {
            tokens.next();
            return new Expr.Row(parenthesized(), place);
        } else if (tokens.at("array")) {
            throw tokens.unsupported("an array");
        } else if (types.atTypedLiteral()) {
            SqlType type = types.type();
            String text = text();
            return type.is(SqlType.Kind.INTERVAL)
                    ? types.interval(text, place)
                    : new Expr.Cast(new Expr.Constant(text, place), type, place);
        } else if (invocations.atInvocation()) {
            return invocations.invocation();
        }
        if (!tokens.atName()) {
            throw tokens.unexpected();
        }
        Expr.Name name = tokens.qualifiedName();
        return tokens.accept(".", "*") ? new Expr.Star(name.parts(), place) : name;
    }

    private Expr choice(Place place) {
        Optional<Expr> subject = tokens.at("when") ? Optional.empty() : Optional.of(expression());
        List<Expr> whens = new ArrayList<>();
        List<Expr> thens = new ArrayList<>();
        do {
            tokens.expect("when");
            whens.add(expression());
            tokens.expect("then");
            thens.add(expression());
        } while (tokens.at("when"));
        Expr otherwise = tokens.after(this::expression, "else").orElse(new Expr.Constant(null, place));
        tokens.expect("end");
        return new Expr.Case(subject, whens, thens, otherwise, place);
    }

    private Expr number(Place place) {
        boolean whole = tokens.peek(0).kind == GrammarConstants.UNSIGNED_INTEGER_LITERAL;
        Token token = tokens.next();
        String digits = token.image;
        // Otherwise 1_000 and 0x1F would each be a number and its alias.
        if (tokens.atName() && token.next.beginLine == token.endLine && token.next.beginColumn == token.endColumn + 1) {
            throw tokens.unexpected().hint("A number is written in decimal digits alone.");
        }
        if (digits.length() > LONGEST_NUMBER || digits.matches(".*[eE][+-]?\\d{4,}")) {
            throw place.mark(Problem.OUT_OF_RANGE.with("number"));
        }
        return number(new BigDecimal(digits), whole, place);
    }

    private static Expr number(BigDecimal value, boolean whole, Place place) {
        boolean fits = whole && value.scale() == 0 && value.unscaledValue().bitLength() < Long.SIZE;
        return new Expr.Constant(fits ? (Object) value.longValue() : value, place);
    }

    /** Quoted text. Pieces on separate lines are one text. */
    String text() {
        if (tokens.peek(0).kind != GrammarConstants.QUOTED_STRING) {
            throw tokens.unexpected();
        }
        StringBuilder text = new StringBuilder();
        int line;
        do {
            line = tokens.peek(0).endLine;
            String quoted = tokens.next().image;
            text.append(quoted.substring(1, quoted.length() - 1).replace("''", "'"));
        } while (tokens.peek(0).kind == GrammarConstants.QUOTED_STRING && tokens.peek(0).beginLine > line);
        return text.toString();
    }

    /** Calcite would read the digits as one number, in time that grows with their square. */
    private Expr bytes(Place place) {
        Token first = tokens.next();
        boolean continues =
                tokens.peek(0).kind == GrammarConstants.QUOTED_STRING && tokens.peek(0).beginLine > first.endLine;
        String digits = first.image.substring(2, first.image.length() - 1) + (continues ? text() : "");
        try {
            return new Expr.Constant(
                    ByteString.copyFrom(
                            HexFormat.of().parseHex(CharMatcher.whitespace().removeFrom(digits))),
                    place);
        } catch (IllegalArgumentException e) {
            throw place.mark(Problem.SYNTAX.with("X'...' must hold pairs of hexadecimal digits"));
        }
    }

    private Expr escaped(Place place) {
        SqlNode literal = tokens.calcite(Grammar::StringLiteral);

        return literal instanceof SqlCharStringLiteral text
                ? new Expr.Constant(text.getValueAs(String.class), place)
                : Nodes.expr(literal);
    }
}
