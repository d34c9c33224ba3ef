package org.agoradb.reading;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.jspecify.annotations.Nullable;

/**
 * The records of delimited text. DuckDB cuts them, but it numbers no lines, and where it lets ragged rows and mixed line
 * ends pass it also drops what follows a stray quote. So each record is held against the file's text, which gives its line
 * and its quotes, and shows that no character was lost.
 */
final class Records implements AutoCloseable {
    private static final int END = -1;

    record Dialect(char separator, boolean quoted) {}

    private final String name;
    private final Dialect dialect;
    private final int width;
    private final int longest;
    private final Cutter cutter;
    private final Reader text;
    private final char[] buffer = new char[1 << 16];
    private int position;
    private int filled;
    private long offset;
    private long line = 1;
    private boolean carriageReturns;

    /** @param width the most fields that a record may fill */
    Records(Connection duck, Staging.Copy file, Dialect dialect, int width) throws IOException, SQLException {

        this.name = file.name();
        this.dialect = dialect;
        this.width = width;
        longest = file.room().longestRecord();
        cutter = new Cutter(duck, file, dialect, width);
        text = Files.newBufferedReader(file.path());
    }

    /** Null at the end. An empty line is a record of one NULL. */
    @Nullable
    Row next() throws IOException, SQLException {
        long start = line;
        List<@Nullable Field> fields = new ArrayList<>(width);
        if (takeLineEnd()) {
            fields.add(null);
            return new Row(start, fields);
        } else if (peek(0) == END) {
            return null;
        }
        ResultSet cut = advance();
        if (cut == null) {
            throw misquoted(start, 1);
        }
        do {
            String value = fields.size() < width ? cut.getString(fields.size() + 1) : null;
            fields.add(value == null ? null : field(value, start, fields.size() + 1));
        } while (take(dialect.separator()));
        if (takeLineEnd() || peek(0) == END) {
            return new Row(start, fields);
        } else if (fields.size() > width) {
            throw Problem.BAD_FILE
                    .with(name + ", line " + start + ": there are more than " + width + " fields")
                    .hint("A value that holds the separator must be in double quotes. "
                            + (width == 1
                                    ? "If the file has one column, set --separator '\\t'."
                                    : "If the header is elsewhere, set --header-line."));
        }
        throw misquoted(start, fields.size());
    }

    /** Whether any line so far has ended otherwise than on Unix. */
    boolean hasCarriageReturns() {
        return carriageReturns;
    }

    @Override
    public void close() throws IOException, SQLException {
        try (cutter) {
            text.close();
        }
    }

    private @Nullable ResultSet advance() throws IOException {
        try {
            return cutter.next(offset);
        } catch (SQLException e) {
            throw unreadable();
        }
    }

    private Field field(String value, long start, int number) throws IOException {
        boolean quoted =
                dialect.quoted() && (peek(0) == '"' || (peek(0) == ' ' && peek(1) == '"' && take(' '))) && take('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (!take(c) || (quoted && c == '"' && !take(c))) {
                throw misquoted(start, number);
            } else if (c == '\n' || (c == '\r' && peek(0) != '\n')) {
                line++;
            }
        }
        if (quoted && !take('"')) {
            throw misquoted(start, number);
        }
        while (quoted && peek(0) == ' ' && dialect.separator() != ' ') {
            take(' ');
        }
        return new Field(value, quoted ? Field.Form.QUOTED : Field.Form.BARE);
    }

    private boolean takeLineEnd() throws IOException {
        boolean carriageReturn = take('\r');
        carriageReturns |= carriageReturn;
        boolean ended = take('\n') || carriageReturn;
        line += ended ? 1 : 0;
        return ended;
    }

    private boolean take(char expected) throws IOException {
        boolean found = peek(0) == expected;
        if (found) {
            position++;
            // Its bytes in UTF-8, where a pair of surrogates takes four.
            offset += expected < 0x80 ? 1 : (expected < 0x800 || Character.isSurrogate(expected)) ? 2 : 3;
        }
        return found;
    }

    private int peek(int ahead) throws IOException {
        if (position + ahead >= filled) {
            filled -= position;
            System.arraycopy(buffer, position, buffer, 0, filled);
            position = 0;
            filled += Math.max(0, text.read(buffer, filled, buffer.length - filled));
        }
        return position + ahead < filled ? buffer[position + ahead] : END;
    }

    private AgoraException misquoted(long start, int number) {
        return Problem.BAD_FILE
                .with(name + ", line " + start + ", column " + number + ": a quote is never closed, or text follows it")
                .hint("Within quotes, write a quote as \"\". If the file does not quote its values, set --no-quotes.");
    }

    /** DuckDB gives no reason for a failure of a streamed result. */
    private AgoraException unreadable() {
        return Problem.BAD_FILE.with(name + ", line " + line + " or later: a row is longer than " + (longest >> 20)
                + " MB, or a quote is never closed");
    }
}
