package org.agoradb.reading;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user has said about a file. Whatever is null is left to the file's own evidence. Hints spell these as flags. */
public record ReadOptions(
        @Nullable FileFormat format,
        Charset encoding,
        @Nullable Character separator,
        boolean noQuotes,
        @Nullable Integer headerLine,
        boolean noHeader,
        @Nullable Integer skipFirst,
        @Nullable Integer skipLast,
        @Nullable EmptyRows emptyRows,
        List<String> nulls,
        boolean trim,
        @Nullable DateOrder dateOrder,
        @Nullable DecimalMark decimal,
        boolean round,
        boolean escapeFormulas) {
    public static final int MOST_SKIPPED = 1000;

    public enum FileFormat {
        CSV,
        TSV,
        TBL,
        JSON,
        PARQUET
    }

    public enum EmptyRows {
        KEEP,
        SKIP
    }

    /** Throws IllegalArgumentException, with a message for the user. */
    public static Charset encodingOf(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'" + name + "' is no encoding, such as UTF-8, UTF-16 or windows-1252", e);
        }
    }

    /** Throws IllegalArgumentException, with a message for the user. */
    public static char separatorOf(String typed) {
        String separator = typed.equals("\\t") ? "\t" : typed;
        if (separator.length() != 1 || "\"\r\n".contains(separator)) {
            throw new IllegalArgumentException("a separator is one character or \\t, and no quote or line end");
        }
        return separator.charAt(0);
    }
}
