package org.agoradb.reading;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running a cell of CSV, by an apostrophe before it that can be taken off again. */
public final class Formulas {
    /** Where semicolons are the custom, a spreadsheet misses the quotes, and starts a cell after each one or line end. */
    private static final String CELL = "(?:^|(?<=[;\\r\\n]))";

    private static final String RUNS = "(?='*+(?:[\\t\\r\\n]|[\\h\"]*+[-=+@＝＋－＠]))";
    private static final String BLANK_LINE = "(?<=[\\r\\n])[\\r\\n]";
    private static final Pattern BARE = Pattern.compile(CELL + "(?!" + BLANK_LINE + ")" + RUNS);
    private static final Pattern ESCAPED = Pattern.compile(CELL + "'" + RUNS);

    private Formulas() {}

    public static String escape(String text) {
        return BARE.matcher(text).replaceAll("'");
    }

    static String unescape(String text) {
        return ESCAPED.matcher(text).replaceAll("");
    }
}
