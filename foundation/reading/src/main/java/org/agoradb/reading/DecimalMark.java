package org.agoradb.reading;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two ways to write a number. Each groups thousands by the other's mark, a space or an apostrophe. */
public enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    private static final int LONGEST = 1000;

    private final char mark;
    private final Pattern unsigned;
    private final CharMatcher groupMarks;

    DecimalMark(char mark, char other) {
        this.mark = mark;
        String groups = other + " '’\u00A0\u202F\u2009";
        groupMarks = CharMatcher.anyOf(groups);
        // India groups by two, above the first thousand.
        String grouped = "[1-9]\\d{0,2}(?:[%s]\\d{3})+|[1-9]\\d?(?:,\\d\\d)+,\\d{3}(?!,)".formatted(groups);
        unsigned = Pattern.compile(
                "(?:(?:\\d+|%s)(?:[%s]\\d*)?|[%2$s]\\d+)(?:[eE][-+]?\\d{1,4})?".formatted(grouped, mark));
    }

    /** Null if the text is no such number. A negative one may be in brackets, or have its sign last. */
    @Nullable
    BigDecimal read(String text) {
        if (text.isEmpty() || text.length() > LONGEST) {
            return null;
        } else if (isPlain(text)) {
            return new BigDecimal(text.replace(mark, '.'));
        }
        int last = text.length() - 1;
        boolean bracketed = text.charAt(0) == '(' && text.charAt(last) == ')';
        boolean leading = "-−+".indexOf(text.charAt(0)) >= 0;
        boolean trailing = !leading && text.charAt(last) == '-';
        String digits = text.substring(bracketed || leading ? 1 : 0, bracketed || trailing ? last : last + 1);
        if (!unsigned.matcher(digits).matches()
                || (this == COMMA && digits.indexOf(mark) != digits.lastIndexOf(mark))) {
            return null;
        }
        BigDecimal size = new BigDecimal(groupMarks.removeFrom(digits).replace(mark, '.'));
        return bracketed || trailing || (leading && text.charAt(0) != '+') ? size.negate() : size;
    }

    /** Digits, with perhaps a minus before and the mark among them. Most numbers are, and need no pattern. */
    private boolean isPlain(String text) {
        int first = text.charAt(0) == '-' ? 1 : 0;
        int markAt = text.indexOf(mark, first + 1);
        for (int i = first; i < text.length(); i++) {
            if (i != markAt && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
                return false;
            }
        }
        return text.length() > first;
    }
}
