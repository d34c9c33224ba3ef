package org.agoradb.reading;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.regex.Pattern;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Makes a column's value of a field. Unlike a cast, it refuses to drop a fraction, a time of day or a zone. */
record Conversion(Target.Column column, DecimalMark mark, DateOrder order, boolean rounds) {
    static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

    /** Spreadsheets put a bare time on the day from which they count. */
    private static final Pattern TIME_ALONE =
            Pattern.compile("(?i)(1899-12-3[01][ T])?[\\d:.]++ ?([ap]m)? ?(z|utc|[-+][0:]+)?");

    private static final Pattern NULL_WORDS =
            Pattern.compile("(?i)null|none|nil|nan?|#?n/a|\\\\N|-+|\\?|#[a-z/0]+[!?]");

    @Nullable
    Object value(@Nullable Field field) {
        SqlType type = column.type();
        if (field != null && field.ready() != null) {
            // A file may have days that Agora has not.
            return type.is(Kind.DATE) ? Casts.assign(field.ready(), type) : field.ready();
        } else if (field != null && type.isText()) {
            return Casts.assign(field.text(), type);
        }
        String text = field == null ? "" : field.stripped();
        if (field == null || (text.isEmpty() && !type.is(Kind.BYTEA))) {
            if (!column.nullable()) {
                throw new AgoraException(
                        Problem.NULL_VIOLATION.sqlState(), "there is no value, and the column is NOT NULL", "", 0, 0);
            }
            return null;
        } else if (type.isNumber()) {
            return number(text, field.form() == Field.Form.TYPED ? DecimalMark.POINT : mark);
        } else if (type.isPointInTime()) {
            return pointInTime(order.normalized(text));
        }
        Object value = Casts.assign(type.is(Kind.BYTEA) ? field.text() : text, type);
        if (type.is(Kind.TIME) && !TIME_ALONE.matcher(text).matches()) {
            throw Problem.BAD_ARGUMENT.with("type " + type + " would lose its date or time zone");
        }
        return value;
    }

    /** What the user might do about a value that is not of the column's type, or the empty string. */
    String advice(String text) {
        if (NULL_WORDS.matcher(text).matches()) {
            return "If it means NULL, set --null '" + text + "'.";
        } else if (column.type().isPointInTime() && text.matches("\\d{5}(\\.\\d+)?")) {
            return "It may be a spreadsheet's number for a day. Format the cells as dates, and save the file again.";
        } else if (column.type().isPointInTime() && DateOrder.isNeededBy(text)) {
            return "It was read in the order " + Ascii.toLowerCase(order.name()) + ". Set --date-order for another.";
        }
        for (DecimalMark other : DecimalMark.values()) {
            if (column.type().isNumber() && mark.read(text) == null && other.read(text) != null) {
                return "If that is how the file writes numbers, set --decimal " + Ascii.toLowerCase(other.name()) + ".";
            }
        }
        return "";
    }

    private @Nullable Object number(String text, DecimalMark by) {
        SqlType type = column.type();
        BigDecimal number = by.read(text);
        if (number == null) {
            if (type.isFloat() && text.matches("(?i)[-+]?(nan|inf|infinity)")) {
                return Casts.assign(text.replaceFirst("(?i)[-+](?=nan)", ""), type);
            }
            throw Problem.BAD_TEXT.with(type, text);
        } else if (type.isFloat()) {
            // As text, since a decimal has no negative zero and its cast does not notice overflow.
            return Casts.assign(number.signum() == 0 && text.startsWith("-") ? "-0" : number.toString(), type);
        } else if (!rounds
                && number.scale() > type.scale()
                && number.stripTrailingZeros().scale() > type.scale()) {
            throw Problem.BAD_ARGUMENT
                    .with("it has more decimal places than type " + type + " keeps")
                    .hint("Set --round to round it.");
        }
        return Casts.assign(number, type);
    }

    private @Nullable Object pointInTime(String text) {
        SqlType type = column.type();
        LocalDate day = isoDate(text);
        if (day != null) {
            return Casts.assign(day, type);
        }
        Object value = Casts.assign(text, type);
        if (!type.is(Kind.TIMESTAMPTZ)) {
            LocalDateTime local = Values.timestamp(ValueText.parse(text, SqlType.TIMESTAMP));
            if (type.is(Kind.DATE) && !local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
                throw Problem.BAD_ARGUMENT.with("type date would lose its time of day");
            } else if (!local.equals(Values.timestamp(ValueText.parse(text, SqlType.TIMESTAMPTZ)))) {
                throw Problem.BAD_ARGUMENT
                        .with("type " + type + " would lose its time zone")
                        .hint("Load it into a column of TIMESTAMP WITH TIME ZONE.");
            }
        }
        return value;
    }

    /** The commonest spelling, read without the cast's patterns. Null for any other, and for a day that there is not. */
    static @Nullable LocalDate isoDate(String text) {
        if (text.length() != 10
                || text.charAt(4) != '-'
                || text.charAt(7) != '-'
                || DIGIT.countIn(text) != 8
                || text.startsWith("0000")) {
            return null;
        }
        try {
            return LocalDate.of(
                    Integer.parseInt(text, 0, 4, 10),
                    Integer.parseInt(text, 5, 7, 10),
                    Integer.parseInt(text, 8, 10, 10));
        } catch (DateTimeException e) {
            return null;
        }
    }
}
