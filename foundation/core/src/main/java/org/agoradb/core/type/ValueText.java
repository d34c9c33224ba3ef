package org.agoradb.core.type;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;

/** Values as PostgreSQL reads and writes them. */
public final class ValueText {
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,100}");
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,1000}(\\.\\d{0,1000})?|\\.\\d{1,1000})([eE][+-]?\\d{1,6})?");
    private static final Pattern UUID_DIGITS = Pattern.compile("\\{?((?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4})}?");
    private static final int QUOTED_IN_ERRORS = 200;

    private ValueText() {}

    public static String format(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (Values.isFloat(value)) {
            return formatFloat((Number) value);
        } else if (value instanceof ByteString bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes.toByteArray());
        } else if (value instanceof LocalTime time) {
            return DateTimeText.formatClock(Micros.of(time));
        } else if (value instanceof LocalDate || value instanceof LocalDateTime || value instanceof Instant) {
            return DateTimeText.format(value);
        }
        return value.toString();
    }

    /** A decimal as a {@code NUMERIC} of no declared scale is shown. */
    public static BigDecimal trimmed(BigDecimal number) {
        BigDecimal trimmed = number.stripTrailingZeros();
        return trimmed.scale() < 0 ? trimmed.setScale(0) : trimmed;
    }

    /** Reads a value of the type's family. Fitting it to the type's bounds is the job of {@link Casts}. */
    public static Object parse(String text, SqlType type) {
        return switch (type.kind()) {
            case UNKNOWN, CHAR, VARCHAR, TEXT -> text;
            case BOOLEAN -> parseBoolean(text);
            case SMALLINT, INTEGER, BIGINT ->
                new BigDecimal(match(INTEGER, text, type).group());
            case DECIMAL, NUMERIC ->
                new BigDecimal(match(NUMBER, text, SqlType.NUMERIC).group());
            case REAL, DOUBLE -> parseFloat(text, type);
            case BYTEA -> parseBytes(text);
            case UUID -> parseUuid(text);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> DateTimeText.parse(text, type);
            case TIME -> DateTimeText.parseTime(text);
            case INTERVAL -> IntervalText.parse(text);
        };
    }

    /** As much of a user's text as an error should quote. */
    static String excerpt(String text) {
        return text.length() > QUOTED_IN_ERRORS ? text.substring(0, QUOTED_IN_ERRORS) + "…" : text;
    }

    /** The fewest digits that read back as the same value. */
    private static String formatFloat(Number value) {
        double number = value.doubleValue();
        if (!Double.isFinite(number)) {
            return Double.toString(number);
        } else if (number == 0) {
            return 1 / number < 0 ? "-0" : "0";
        }
        boolean real = value instanceof Float;
        BigDecimal digits = BigDecimal.ZERO;
        for (int count = 1; (real ? digits.floatValue() : digits.doubleValue()) != number; count++) {
            digits = new BigDecimal(number, new MathContext(count, RoundingMode.HALF_EVEN)).stripTrailingZeros();
        }
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -4 && exponent < (real ? 6 : 15)
                ? digits.toPlainString()
                : String.format(
                        Locale.ROOT, "%se%+03d", digits.movePointLeft(exponent).toPlainString(), exponent);
    }

    private static Boolean parseBoolean(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
            case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
            default -> throw malformed(text, SqlType.BOOLEAN);
        };
    }

    private static Double parseFloat(String text, SqlType type) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> {
                String digits = match(NUMBER, text, type).group();
                double number = Double.parseDouble(digits);
                if (Double.isInfinite(number) || (number == 0 && new BigDecimal(digits).signum() != 0)) {
                    throw Problem.OUT_OF_RANGE.with(type);
                }
                yield number;
            }
        };
    }

    private static ByteString parseBytes(String text) {
        try {
            if (text.startsWith("\\x")) {
                return ByteString.copyFrom(
                        HexFormat.of().parseHex(text.substring(2).replace(" ", "")));
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            int from = 0;
            for (int slash = text.indexOf('\\'); slash >= 0; slash = text.indexOf('\\', from)) {
                bytes.writeBytes(text.substring(from, slash).getBytes(StandardCharsets.UTF_8));
                boolean doubled = text.startsWith("\\\\", slash);
                from = slash + (doubled ? 2 : 4);
                bytes.write(doubled ? '\\' : Integer.parseUnsignedInt(text, slash + 1, from, 8));
            }
            bytes.writeBytes(text.substring(from).getBytes(StandardCharsets.UTF_8));
            return ByteString.copyFrom(bytes.toByteArray());
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw malformed(text, SqlType.BYTEA);
        }
    }

    private static UUID parseUuid(String text) {
        String digits = match(UUID_DIGITS, text, SqlType.UUID).group(1).replace("-", "");
        return new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32));
    }

    private static Matcher match(Pattern pattern, String text, SqlType type) {
        Matcher matcher = pattern.matcher(text.strip());
        if (!matcher.matches()) {
            throw malformed(text, type);
        }
        return matcher;
    }

    private static AgoraException malformed(String text, SqlType type) {
        return Problem.BAD_TEXT.with(type, excerpt(text));
    }
}
