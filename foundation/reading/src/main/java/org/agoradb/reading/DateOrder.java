package org.agoradb.reading;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The orders of a date that is all figures and does not start with a year of four. */
public enum DateOrder {
    DMY,
    MDY,
    YMD;

    private static final Pattern FIGURES = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}|\\d\\d)([ T,].*)?");
    private static final Pattern SHORT_YEAR = Pattern.compile("(\\d\\d?)[- ](\\p{Alpha}{3,9})[- ](\\d\\d)( .*)?");

    /** Whether the text is a date that cannot be read without an order. */
    static boolean isNeededBy(String text) {
        return text.length() > 5
                && !startsWithYear(text)
                && (FIGURES.matcher(text).matches() || SHORT_YEAR.matcher(text).matches());
    }

    /** Whether such a date has two figures for its year, so that only the user can say which they are. */
    static boolean hasShortYear(String text) {
        Matcher date = FIGURES.matcher(text);
        return !date.matches() || date.group(4).length() == 2;
    }

    /** The text with its date as year, month and day. A year of two figures is from 1970 to 2069, as in PostgreSQL. */
    String normalized(String text) {
        if (!isNeededBy(text)) {
            return text;
        }
        Matcher date = FIGURES.matcher(text);
        if (date.matches()) {
            String rest = Objects.toString(date.group(5), "");
            return switch (this) {
                case DMY -> iso(date.group(4), date.group(3), date.group(1)) + rest;
                case MDY -> iso(date.group(4), date.group(1), date.group(3)) + rest;
                case YMD -> iso(date.group(1), date.group(3), date.group(4)) + rest;
            };
        }
        return SHORT_YEAR
                .matcher(text)
                .replaceFirst(named ->
                        iso(named.group(this == YMD ? 1 : 3), named.group(2), named.group(this == YMD ? 3 : 1)) + "$4");
    }

    private static boolean startsWithYear(String text) {
        return Character.isDigit(text.charAt(1)) && Character.isDigit(text.charAt(2));
    }

    private static String iso(String year, String month, String day) {
        String century = year.length() != 2 ? "" : year.charAt(0) < '7' ? "20" : "19";
        return century + year + "-" + month + "-" + day;
    }
}
