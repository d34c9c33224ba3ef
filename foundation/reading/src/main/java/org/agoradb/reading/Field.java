package org.agoradb.reading;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/**
 * One value as a file has it. NULL is no field at all.
 *
 * @param ready in place of the text, where the file has the value in the very type that was asked for
 */
public record Field(String text, Form form, @Nullable Object ready) {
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

    Field(String text, Form form) {
        this(text, form, null);
    }

    /** The text as a message quotes it, with nothing that could drive a terminal. */
    public static String shown(String text) {
        return '"' + Ascii.truncate(text, LONGEST_SHOWN, "…").replaceAll("\\p{Cc}", "\uFFFD") + '"';
    }

    String stripped() {
        return CharMatcher.whitespace().trimFrom(text);
    }
}
