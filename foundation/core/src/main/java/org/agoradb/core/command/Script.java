package org.agoradb.core.command;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.Optional;
import org.agoradb.core.error.Problem;

/**
 * Cuts text into statements as it is read, at semicolons outside quotes and comments. One that opens with a
 * backslash is a command to the shell, and ends with its line at the latest.
 */
public final class Script {
    private static final int END = -1;
    private static final int BYTE_ORDER_MARK = 0xFEFF;

    /** A statement, without the comments before it, and the line where it starts. */
    public record Entry(String sql, int line) {}

    private final PushbackReader input;
    private final StringBuilder sql = new StringBuilder();
    private int line = 1;

    public Script(Reader input) {
        this.input = new PushbackReader(input);
    }

    public Optional<Entry> next() throws IOException {
        sql.setLength(0);
        int firstLine = 0;
        for (int c = take(); c != END; c = take()) {
            if (firstLine > 0 && (c == ';' || (c == '\n' && sql.charAt(0) == '\\'))) {
                sql.setLength(sql.length() - 1);
                break;
            }
            if (firstLine > 0 && sql.charAt(0) == '\\') {
                continue;
            }
            if (!takeComment(c) && firstLine == 0 && c != ';' && c != BYTE_ORDER_MARK && !Character.isWhitespace(c)) {
                firstLine = line;
            }
            if (firstLine == 0) {
                sql.setLength(0);
            } else if (c == '\'' || c == '"') {
                takeQuoted(c, c == '\'' && followsEscapePrefix());
            }
        }
        return firstLine == 0
                ? Optional.empty()
                : Optional.of(new Entry(sql.toString().strip(), firstLine));
    }

    /** Takes the rest of a comment, if {@code first} opens one. */
    private boolean takeComment(int first) throws IOException {
        if (first == '-' && peek() == '-') {
            while (peek() != '\n' && peek() != '\r' && peek() != END) {
                take();
            }
            return true;
        }
        if (first == '/' && peek() == '*') {
            int opened = line;
            take();
            for (int c = take(); c != '*' || peek() != '/'; c = take()) {
                if (c == END) {
                    throw Problem.SYNTAX.with("the comment that opens on line " + opened + " is never closed");
                }
            }
            take();
            return true;
        }
        return false;
    }

    private void takeQuoted(int quote, boolean backslashEscapes) throws IOException {
        for (int c = take(); c != END && (c != quote || peek() == quote); c = take()) {
            if (c == quote || (backslashEscapes && c == '\\')) {
                take();
            }
        }
    }

    /** Whether the quote just taken opens a string such as {@code E'it\'s'}. */
    private boolean followsEscapePrefix() {
        int prefix = sql.length() - 2;
        return prefix >= 0
                && Ascii.toUpperCase(sql.charAt(prefix)) == 'E'
                && (prefix == 0 || !Character.isJavaIdentifierPart(sql.charAt(prefix - 1)));
    }

    private int take() throws IOException {
        int c = input.read();
        if (c != END) {
            sql.append((char) c);
        }
        if (c == '\n') {
            line++;
        }
        return c;
    }

    private int peek() throws IOException {
        int c = input.read();
        if (c != END) {
            input.unread(c);
        }
        return c;
    }
}
