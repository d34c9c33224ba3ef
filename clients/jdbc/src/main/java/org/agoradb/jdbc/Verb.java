package org.agoradb.jdbc;

import com.google.common.base.Ascii;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the driver can tell of a statement from its words, so as to know what a lost connection means for it. */
enum Verb {
    /** It changes no row, so it can be sent again to another site. */
    HARMLESS,
    ROLLBACK,
    COMMIT,
    /** It may write, but ends no transaction. */
    WRITE,
    /** It may do anything. */
    UNKNOWN;

    private static final Pattern FIRST_WORD =
            Pattern.compile("(?s)(?:[\\s(]++|--[^\\r\\n]*+|/\\*(?:[^*/]++|\\*(?!/)|/(?!\\*))*+\\*/)*+([A-Za-z]++)");
    private static final Pattern WRITES = Pattern.compile("(?i)\\b(?:INSERT|UPDATE|DELETE|MERGE)\\b");

    private static final Pattern NO_MORE = Pattern.compile("(?i)(?:\\s++(?:TRANSACTION|WORK))?[\\s;]*+");

    static Verb of(String sql) {
        Matcher word = FIRST_WORD.matcher(sql);
        return switch (word.lookingAt() ? Ascii.toUpperCase(word.group(1)) : "") {
            case "SELECT", "VALUES", "TABLE", "EXPLAIN", "SHOW", "SET", "RESET", "BEGIN", "START" -> HARMLESS;
            case "WITH" -> WRITES.matcher(sql).find() ? WRITE : HARMLESS;
            case "ROLLBACK", "ABORT" -> isPlain(sql, word) ? ROLLBACK : UNKNOWN;
            case "COMMIT", "END" -> isPlain(sql, word) ? COMMIT : UNKNOWN;
            case "" -> UNKNOWN;
            default -> WRITE;
        };
    }

    private static boolean isPlain(String sql, Matcher word) {
        return NO_MORE.matcher(sql).region(word.end(), sql.length()).matches();
    }
}
