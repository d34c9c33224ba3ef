package org.agoradb.cli.load;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running a cell of CSV, by an apostrophe before it that can be taken off again. */
public final class Formulas {
    private static final Pattern RUNS = Pattern.compile("'*+(?:[\\t\\r\\n]|\\s*+[-=+@＝＋－＠])");

    private Formulas() {}

    public static String escape(String text) {
        return RUNS.matcher(text).lookingAt() ? "'" + text : text;
    }

    static String unescape(String text) {
        return text.startsWith("'") && RUNS.matcher(text).lookingAt() ? text.substring(1) : text;
    }
}
