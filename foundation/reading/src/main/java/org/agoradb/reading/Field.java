package org.agoradb.reading;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/** One value as a file has it. NULL is no field at all. */
public record Field(String text, Form form) {
    enum Form {
        BARE,
        /** In the quotes of CSV, which say nothing of its type. */
        QUOTED,
        /** A string of JSON, which may be a date but is not taken for a number. */
        STRING,
        /** Written as SQL would, by a format that has types. */
        TYPED
    }

    private static final int LONGEST_SHOWN = 60;

    /** The text as a message quotes it, with nothing that could drive a terminal. */
    public static String shown(String text) {
        return '"' + Ascii.truncate(text, LONGEST_SHOWN, "…").replaceAll("\\p{Cc}", "\uFFFD") + '"';
    }

    String stripped() {
        return CharMatcher.whitespace().trimFrom(text);
    }
}
