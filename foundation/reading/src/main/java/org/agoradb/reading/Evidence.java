package org.agoradb.reading;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.agoradb.core.type.ValueText;
import org.jspecify.annotations.Nullable;

/** What the values of one column of one file say about its type, its decimal mark and the order of its dates. */
final class Evidence {
    private static final Pattern CLOCK =
            Pattern.compile("(?i)(\\d\\d:\\d\\d|\\d\\d?:\\d\\d:\\d\\d(\\.\\d{1,6})?|\\d\\d?:\\d\\d(:\\d\\d)? ?[ap]m)");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?(inf|infinity)|nan");
    private static final Pattern ZONED = Pattern.compile("(?i).*:\\d\\d(\\.\\d*)?( ?[ap]m)?+ ?(?!bc$|ad$)[-+a-z].*");

    /** Numbers that are as likely a telephone number, a code or a footnote, unless the column has fractions. */
    private static final Pattern LIKE_A_CODE = Pattern.compile("[+(].*|.*-|[\\d ]* [\\d ]*|\\d+[eE]\\d+");

    /** A version or an IP address, which could pass for a date or for thousands. */
    private static final Pattern DOTTED_CODE =
            Pattern.compile("(\\d\\.\\d\\d?|\\d\\d\\.\\d)\\.\\d\\d|\\d{1,3}(\\.[12]\\d\\d){3}");

    /** So many more words than other values, and the column is text whatever follows. */
    private static final int PLAINLY_TEXT = 1000;

    private static final int DOUBLE_DIGITS = 17;
    private static final int LONGEST_WITNESS = 100;

    /** A survey may be kept for long, so a long text is cut. */
    record Witness(long line, String text) {
        Witness {
            text = Ascii.truncate(text, LONGEST_WITNESS, "…");
        }
    }

    /** The column's numbers, as one mark reads them. */
    static final class Numbers {
        @Nullable
        Witness misfit;

        int wholeDigits;
        int scale;
        int precision;

        private void add(@Nullable BigDecimal number, long line, String text) {
            if (number == null) {
                misfit = misfit == null ? new Witness(line, text) : misfit;
            } else {
                wholeDigits = Math.max(wholeDigits, number.signum() == 0 ? 0 : number.precision() - number.scale());
                scale = Math.max(scale, number.scale());
                precision = Math.max(precision, number.precision());
            }
        }
    }

    final Map<DecimalMark, Numbers> numbers =
            new EnumMap<>(Map.of(DecimalMark.POINT, new Numbers(), DecimalMark.COMMA, new Numbers()));

    /** For each order, the first date that it cannot read. */
    final Map<DateOrder, Witness> misdated = new EnumMap<>(DateOrder.class);

    @Nullable
    Witness first;

    @Nullable
    Witness twoWayNumber;

    @Nullable
    Witness twoWayDate;

    @Nullable
    Witness shortYear;

    @Nullable
    Witness padded;

    @Nullable
    Witness likeNull;

    private final Map<Kind, Witness> kinds = new EnumMap<>(Kind.class);
    private long words;
    private long values;
    private boolean leadingZeros;
    private boolean likeCodes;
    private boolean exponents;

    /** @param wanted the column's type, if the table has it */
    void add(Field field, long line, @Nullable SqlType wanted) {
        String text = field.stripped();
        if (padded == null
                && field.form() == Field.Form.BARE
                && text.length() < field.text().length()) {
            padded = new Witness(line, field.text());
        }
        if (text.isEmpty()) {
            return;
        } else if (likeNull == null && field.form() == Field.Form.BARE && (text.equals("NULL") || text.equals("\\N"))) {
            likeNull = new Witness(line, text);
        }
        first = first == null ? new Witness(line, text) : first;
        if (wanted == null && words < values + PLAINLY_TEXT) {
            Kind kind = kind(text, field.form(), line);
            words += kind == Kind.TEXT ? 1 : 0;
            values += kind == Kind.TEXT ? 0 : 1;
            if (!kinds.containsKey(kind)) {
                kinds.put(kind, new Witness(line, text));
            }
        } else if (wanted != null && wanted.isNumber() && field.form() != Field.Form.TYPED) {
            addNumber(text, false, line);
        } else if (wanted != null && wanted.isPointInTime() && DateOrder.isNeededBy(text)) {
            addDate(text, line);
        }
    }

    boolean mayBeNumbers() {
        return !leadingZeros
                && !kinds.isEmpty()
                && Set.of(Kind.DECIMAL, Kind.DOUBLE).containsAll(kinds.keySet());
    }

    boolean mayBeDates() {
        return !kinds.isEmpty()
                && Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ).containsAll(kinds.keySet());
    }

    /** A type that holds every value exactly, with room for later ones. It is unknown if there are none. */
    SqlType type(DecimalMark mark) {
        if (mayBeNumbers()) {
            return numberType(requireNonNull(numbers.get(mark)));
        } else if (mayBeDates()) {
            return kinds.containsKey(Kind.TIMESTAMPTZ)
                    ? SqlType.TIMESTAMPTZ
                    : kinds.containsKey(Kind.TIMESTAMP) ? SqlType.TIMESTAMP : SqlType.DATE;
        }
        return Stream.of(SqlType.BOOLEAN, SqlType.TIME, SqlType.UUID)
                .filter(type -> kinds.keySet().equals(Set.of(type.kind())))
                .findFirst()
                .orElse(kinds.isEmpty() ? SqlType.UNKNOWN : SqlType.TEXT);
    }

    /** The value that keeps a column of mostly numbers or dates from being exact numbers or dates. */
    Optional<Witness> spoiler(DecimalMark mark) {
        if (leadingZeros || values < words || values == 0) {
            return Optional.empty();
        } else if (kinds.containsKey(Kind.TEXT) || mayBeNumbers()) {
            return Stream.of(kinds.get(Kind.TEXT), requireNonNull(numbers.get(mark)).misfit, kinds.get(Kind.DOUBLE))
                    .filter(Objects::nonNull)
                    .findFirst();
        }
        return type(mark).isText()
                ? kinds.values().stream().max(Comparator.comparingLong(Witness::line))
                : Optional.empty();
    }

    private SqlType numberType(Numbers read) {
        int digits = read.wholeDigits + read.scale;
        if (read.misfit != null || (likeCodes && read.scale == 0)) {
            return SqlType.TEXT;
        } else if (kinds.containsKey(Kind.DOUBLE) || digits > SqlType.MAX_DIGITS) {
            boolean floats = kinds.containsKey(Kind.DOUBLE) || exponents;
            return floats && read.precision <= DOUBLE_DIGITS ? SqlType.DOUBLE : SqlType.TEXT;
        }
        return digits > 18
                ? SqlType.decimal(SqlType.MAX_DIGITS, read.scale)
                : read.scale == 0 ? SqlType.BIGINT : SqlType.decimal(18, read.scale);
    }

    private Kind kind(String text, Field.Form form, long line) {
        if (Conversion.isoDate(text) != null) {
            return Kind.DATE;
        } else if (text.indexOf('.') != text.lastIndexOf('.')
                && DOTTED_CODE.matcher(text).matches()) {
            return Kind.TEXT;
        } else if (form != Field.Form.STRING) {
            if (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false")) {
                return Kind.BOOLEAN;
            } else if (addNumber(text, form == Field.Form.TYPED, line)) {
                return Kind.DECIMAL;
            } else if (NOT_FINITE.matcher(text).matches()) {
                return Kind.DOUBLE;
            }
        }
        // Eight digits are a date only where a date is wanted.
        boolean mayBeDate = Conversion.DIGIT.matchesAnyOf(text) && !Conversion.DIGIT.matchesAllOf(text);
        if (mayBeDate && (DateOrder.isNeededBy(text) ? addDate(text, line) : reads(text, SqlType.TIMESTAMP))) {
            return text.indexOf(':') < 0
                    ? Kind.DATE
                    : ZONED.matcher(text).matches() ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP;
        } else if (CLOCK.matcher(text).matches() && !text.startsWith("24") && reads(text, SqlType.TIME)) {
            return Kind.TIME;
        }
        return UUID_TEXT.matcher(text).matches() ? Kind.UUID : Kind.TEXT;
    }

    private boolean addNumber(String text, boolean typed, long line) {
        BigDecimal point = DecimalMark.POINT.read(text);
        boolean marked = !typed && (text.indexOf('.') >= 0 || text.indexOf(',') >= 0);
        BigDecimal comma = marked ? DecimalMark.COMMA.read(text) : point;
        if (point == null && comma == null) {
            return false;
        }
        requireNonNull(numbers.get(DecimalMark.POINT)).add(point, line, text);
        requireNonNull(numbers.get(DecimalMark.COMMA)).add(comma, line, text);
        if (twoWayNumber == null && marked && point != null && comma != null) {
            twoWayNumber = new Witness(line, text);
        }
        int start = text.charAt(0) == '-' ? 1 : 0;
        leadingZeros |=
                text.length() > start + 1 && text.charAt(start) == '0' && Character.isDigit(text.charAt(start + 1));
        exponents |= text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
        likeCodes |= !typed
                && !marked
                && !Conversion.DIGIT.matchesAllOf(text)
                && LIKE_A_CODE.matcher(text).matches();
        return true;
    }

    private boolean addDate(String text, long line) {
        Set<DateOrder> readers = EnumSet.allOf(DateOrder.class);
        readers.removeIf(order -> !reads(order.normalized(text), SqlType.TIMESTAMP));
        if (readers.isEmpty()) {
            return false;
        }
        Witness witness = new Witness(line, text);
        EnumSet.complementOf(EnumSet.copyOf(readers)).forEach(order -> misdated.putIfAbsent(order, witness));
        if (DateOrder.hasShortYear(text)) {
            shortYear = shortYear == null ? witness : shortYear;
        } else if (twoWayDate == null
                && readers.size() > 1
                && !ValueText.parse(DateOrder.DMY.normalized(text), SqlType.DATE)
                        .equals(ValueText.parse(DateOrder.MDY.normalized(text), SqlType.DATE))) {
            twoWayDate = witness;
        }
        return true;
    }

    private static boolean reads(String text, SqlType type) {
        try {
            return Casts.cast(text, type) != null;
        } catch (AgoraException e) {
            return false;
        }
    }
}
