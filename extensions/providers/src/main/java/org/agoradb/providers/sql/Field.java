package org.agoradb.providers.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.type.SqlType;

/**
 * A source's column.
 *
 * @param raw its quoted name
 * @param exact the expression that gives it as a value of {@code type}, which compares as Agora's do
 */
record Field(SqlType type, String raw, String exact, Shortcut shortcut) {
    /** Which tests of the exact value imply the same test of the raw one, and so can be repeated there for an index. */
    enum Shortcut {
        NONE,
        /** Equality with text that every character set has. */
        ASCII_EQUALITY,
        ANY_COMPARISON
    }

    static Field plain(SqlType type, String raw) {
        return new Field(type, raw, raw, Shortcut.NONE);
    }

    /** A type as a source spells it, such as {@code decimal(15,2) unsigned}: its words, and the numbers in its brackets. */
    record Spelling(String words, List<Integer> numbers) {
        private static final Pattern PARTS = Pattern.compile("([^(]*)(?:\\((-?\\d{1,9}(?:, ?-?\\d{1,9})?)\\)(.*))?");

        static Spelling of(String text) {
            Matcher parts = PARTS.matcher(Ascii.toLowerCase(text));
            if (!parts.matches() || parts.group(2) == null) {
                return new Spelling(Ascii.toLowerCase(text), List.of());
            }
            return new Spelling(
                    parts.group(1) + parts.group(3),
                    Splitter.on(',')
                            .trimResults()
                            .splitToStream(parts.group(2))
                            .map(Integer::valueOf)
                            .toList());
        }

        int number(int position, int usual) {
            return position < numbers.size() ? numbers.get(position) : usual;
        }

        SqlType sized(SqlType.Kind kind) {
            return new SqlType(kind, number(0, 0), 0);
        }

        /** Empty if it has no declared scale, or one that Agora lacks. Whole digits past the 38th are checked value by value. */
        Optional<SqlType> decimal() {
            int scale = number(1, 0);
            return numbers.isEmpty() || scale < 0 || scale > Math.min(number(0, 0), SqlType.MAX_DIGITS - 8)
                    ? Optional.empty()
                    : Optional.of(SqlType.decimal(number(0, 0), scale));
        }
    }
}
