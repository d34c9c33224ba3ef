package org.agoradb.optimizer.parse;

import java.util.Locale;
import org.agoradb.core.id.Words;
import org.agoradb.optimizer.grammar.GrammarConstants;
import org.agoradb.optimizer.grammar.Token;

/** Decides which words are keywords. Calcite reserves hundreds that PostgreSQL takes as names, such as {@code value}. */
final class Lexicon {

    private Lexicon() {}

    static boolean isWord(Token token) {
        char first = token.image.isEmpty() ? ' ' : token.image.charAt(0);
        return (Character.isLetter(first) || first == '_') && !token.image.endsWith("'") && !token.image.endsWith("\"");
    }

    /** Makes an identifier of the token, unless it is reserved or its neighbours show that it is a keyword. */
    static void classify(Token previous, Token token, Token next) {
        if (isWord(token) && !isKeyword(previous, token, next)) {
            token.kind = GrammarConstants.IDENTIFIER;
        } else if (token.kind == GrammarConstants.IDENTIFIER
                && Words.isReserved(token.image.toLowerCase(Locale.ROOT))) {
            token.kind = GrammarConstants.BEL; // Calcite has no keyword for it, and this kind matches no production.
        }
    }

    private static boolean isKeyword(Token previous, Token token, Token next) {
        if (previous.kind == GrammarConstants.DOT) {
            return false;
        }
        return switch (token.kind) {
            case GrammarConstants.BY ->
                previous.kind == GrammarConstants.GROUP || previous.kind == GrammarConstants.ORDER;
            case GrammarConstants.VALUES, GrammarConstants.ROLLUP, GrammarConstants.CUBE ->
                next.kind == GrammarConstants.LPAREN;
            case GrammarConstants.RECURSIVE ->
                previous.kind == GrammarConstants.WITH && next.kind != GrammarConstants.AS;
            case GrammarConstants.GROUPING -> next.kind == GrammarConstants.SETS;
            case GrammarConstants.SETS -> previous.kind == GrammarConstants.GROUPING;
            case GrammarConstants.NULLS -> next.kind == GrammarConstants.FIRST || next.kind == GrammarConstants.LAST;
            case GrammarConstants.FIRST, GrammarConstants.LAST -> previous.kind == GrammarConstants.NULLS;
            default -> Words.isReserved(token.image.toLowerCase(Locale.ROOT));
        };
    }
}
