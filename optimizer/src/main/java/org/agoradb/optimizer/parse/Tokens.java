package org.agoradb.optimizer.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.Words;
import org.agoradb.optimizer.grammar.Dialect;
import org.agoradb.optimizer.grammar.Grammar;
import org.agoradb.optimizer.grammar.GrammarConstants;
import org.agoradb.optimizer.grammar.ParseException;
import org.agoradb.optimizer.grammar.Token;
import org.agoradb.optimizer.grammar.TokenMgrError;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Limit;
import org.agoradb.optimizer.syntax.Place;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.util.SourceStringReader;

/** One statement's tokens, and the position in them that Calcite's grammar and Agora's parsers share. */
final class Tokens {
    private static final int LONGEST_NAME = 128;
    private static final int LONGEST_QUOTE = 40;

    private final Grammar grammar;
    private int parameters;
    private boolean endless;

    /** One of Calcite's productions. */
    interface Production<T> {
        T read(Grammar grammar) throws ParseException;
    }

    Tokens(String sql) {
        grammar = (Grammar) Grammar.FACTORY.getParser(new SourceStringReader(sql + "\n"));
        grammar.setTabSize(1);
        grammar.setQuotedCasing(Casing.UNCHANGED);
        grammar.setUnquotedCasing(Casing.TO_LOWER);
        grammar.setIdentifierMaxLength(LONGEST_NAME);
        grammar.setConformance(SqlConformanceEnum.DEFAULT);
        grammar.switchTo(SqlAbstractParserImpl.LexicalState.DQID);
        lex();
    }

    private void lex() {
        Token previous = grammar.token;
        Token token = previous;
        boolean matches = false;
        int depth = 0;
        int patternDepth = Integer.MAX_VALUE;
        try {
            token = previous.next = grammar.token_source.getNextToken();
            for (; token.kind != GrammarConstants.EOF; previous = token, token = token.next) {
                token.next = grammar.token_source.getNextToken();
                Lexicon.classify(previous, token, token.next);
                depth += nesting(token);
                Limit.NESTING.check(depth);
                if (previous.kind == GrammarConstants.IDENTIFIER
                        && previous.image.equalsIgnoreCase("pattern")
                        && nesting(token) == 1
                        && matches) {
                    patternDepth = depth;
                }
                matches |= token.kind == GrammarConstants.IDENTIFIER && token.image.equalsIgnoreCase("match_recognize");
                // Within a row pattern, a question mark is a quantifier.
                if (depth < patternDepth) {
                    patternDepth = Integer.MAX_VALUE;
                    number(token);
                }
            }
        } catch (TokenMgrError e) {
            throw Problem.SYNTAX
                    .with("syntax error: an unclosed comment, or a character that SQL does not use")
                    .at(Math.max(1, token.endLine), token.endColumn + 1);
        }
        token.image = "";
        token.next = token;
    }

    /** Gives each {@code ?} its number, which makes it the same as a {@code $1}. */
    private void number(Token token) {
        if (token.kind == GrammarConstants.HOOK) {
            token.kind = GrammarConstants.NUMBERED_PARAMETER;
            token.image = "$" + (parameters + 1);
        }
        if (token.kind == GrammarConstants.NUMBERED_PARAMETER) {
            Limit.PARAMETERS.check(Double.parseDouble(token.image.substring(1)));
            parameters = Math.max(parameters, Integer.parseInt(token.image.substring(1)));
        }
    }

    static int nesting(Token token) {
        return token.kind == GrammarConstants.LPAREN ? 1 : token.kind == GrammarConstants.RPAREN ? -1 : 0;
    }

    int parameters() {
        return parameters;
    }

    /** From here on {@code STREAM} and {@code STARTING AT} are keywords. */
    void beginEndlessQuery() {
        endless = true;
    }

    /** Takes the {@code STREAM} of a {@code SELECT STREAM}, unless it can only be a column. */
    void skipStream() {
        if (endless && atStream(peek(0))) {
            next();
        } else if (at("stream", "*", "from")) {
            throw unsupported("SELECT STREAM within another statement")
                    .hint("Leave STREAM out. To go on filling a table, use CREATE CONTINUOUS QUERY.");
        }
    }

    /** Whether anything that is left could be a {@code SELECT STREAM}. */
    boolean maySelectStream() {
        for (Token token = peek(0); !token.image.isEmpty(); token = token.next) {
            if (token.kind == GrammarConstants.SELECT && atStream(token.next)) {
                return true;
            }
        }
        return false;
    }

    private static boolean atStream(Token token) {
        return token.image.equalsIgnoreCase("stream") && !token.next.image.matches("(?i)[,.);]|from|as|");
    }

    /** The rest of the statement, without its comments. */
    String rest() {
        StringBuilder text = new StringBuilder();
        for (Token token = peek(0); !token.image.isEmpty() && !token.image.equals(";"); token = token.next) {
            boolean sameLine = token.next.beginLine == token.endLine;
            text.append(token.image).append(!sameLine ? "\n" : token.next.beginColumn > token.endColumn + 1 ? " " : "");
        }
        return text.toString().strip();
    }

    void speak(Dialect dialect) {
        grammar.dialect = dialect;
    }

    <T> T calcite(Production<T> production) {
        try {
            return production.read(grammar);
        } catch (ParseException | CalciteException e) {
            throw unexpected();
        }
    }

    /** The token that many past the next one. */
    Token peek(int ahead) {
        return grammar.getToken(ahead + 1);
    }

    Token next() {
        return grammar.getNextToken();
    }

    Place place() {
        return new Place(peek(0).beginLine, peek(0).beginColumn);
    }

    /** The next token in lower case; empty for a quoted text. */
    String word() {
        return word(0);
    }

    String word(int ahead) {
        return peek(ahead).kind == GrammarConstants.QUOTED_STRING
                ? ""
                : peek(ahead).image.toLowerCase(Locale.ROOT);
    }

    boolean at(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).image.equalsIgnoreCase(words[i])) {
                return false;
            }
        }
        return true;
    }

    boolean accept(String... words) {
        boolean found = at(words);
        for (int i = 0; found && i < words.length; i++) {
            next();
        }
        return found;
    }

    /** Takes whichever one of these words is next. */
    boolean acceptAny(String... words) {
        return Stream.of(words).anyMatch(this::accept);
    }

    void expect(String... words) {
        for (String word : words) {
            if (!accept(word)) {
                throw unexpected().hint("Expected " + word.toUpperCase(Locale.ROOT) + ".");
            }
        }
    }

    /** What follows these words, if they are next. */
    <T> Optional<T> after(Supplier<T> item, String... words) {
        return accept(words) ? Optional.of(item.get()) : Optional.empty();
    }

    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    <T> T parenthesized(Supplier<T> item) {
        expect("(");
        T inside = item.get();
        expect(")");
        return inside;
    }

    /** A list in parentheses; empty if no parenthesis is next. */
    <T> List<T> optionalList(Supplier<T> item) {
        return at("(") ? parenthesized(() -> list(item)) : List.of();
    }

    boolean atName() {
        return peek(0).kind == GrammarConstants.IDENTIFIER || peek(0).kind == GrammarConstants.QUOTED_IDENTIFIER;
    }

    String name() {
        if (!atName()) {
            throw Words.isReserved(word())
                    ? unexpected().hint("To use a reserved word as a name, put it in double quotes.")
                    : unexpected();
        } else if (peek(0).image.length() > LONGEST_NAME) {
            throw place().mark(Problem.PAST_LIMIT.with("a name may have at most " + LONGEST_NAME + " characters"));
        }
        return calcite(Grammar::Identifier);
    }

    /** A name where even a reserved word is one. */
    String label() {
        return !atName() && Lexicon.isWord(peek(0)) ? next().image.toLowerCase(Locale.ROOT) : name();
    }

    Expr.Name simpleName() {
        Place place = place();
        return new Expr.Name(List.of(name()), place);
    }

    Expr.Name qualifiedName() {
        Place place = place();
        List<String> parts = new ArrayList<>(List.of(name()));
        while (!at(".", "*") && accept(".")) {
            parts.add(name());
        }
        return new Expr.Name(parts, place);
    }

    /** An alias with or without {@code AS}. Without, it cannot be what begins a placement clause. */
    Optional<String> alias() {
        boolean placement = at("fragment", "by")
                || (endless && at("starting", "at"))
                || (at("at") && peek(1).kind == GrammarConstants.IDENTIFIER);
        return after(this::label, "as").or(() -> atName() && !placement ? Optional.of(name()) : Optional.empty());
    }

    int integer() {
        if (peek(0).kind != GrammarConstants.UNSIGNED_INTEGER_LITERAL
                || peek(0).image.length() > 9) {
            throw unexpected();
        }
        return Integer.parseInt(next().image);
    }

    AgoraException unexpected() {
        Token token = peek(0);
        String near = token.image.substring(0, Math.min(token.image.length(), LONGEST_QUOTE));
        String message = switch (token.kind) {
            case GrammarConstants.EOF -> "syntax error at end of input";
            case GrammarConstants.QUOTE -> "unterminated quoted string";
            case GrammarConstants.DOUBLE_QUOTE -> "unterminated or empty quoted identifier";
            default -> "syntax error at or near \"" + near + "\"";
        };
        return place().mark(Problem.SYNTAX.with(message));
    }

    AgoraException unsupported(String what) {
        return place().mark(Problem.NOT_SUPPORTED.with(what));
    }
}
