package org.agoradb.core.function;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Writes and reads times by a picture such as {@code YYYY-MM-DD}, in English. */
final class TimePicture {
    private static final Pattern PART = Pattern.compile(
            "\"([^\"]*)\"?|(FM)?(HH24|HH12|HH|MI|SSSSS?|SS|MS|US|FF[1-6]|[AP]M|[AP]\\.M\\.|YYYY|YYY|YY|Y|IYYY|IDDD|IW|ID|"
                    + "MONTH|MON|MM|DAY|DY|DDD|DD|D|WW|W|CC|J|Q|BC|AD|TZH|TZM|TZ|OF)(TH)?|(.)",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private static final int LONGEST_NAME = 9;

    private TimePicture() {}

    /** A field's value, and the digits that it fills. */
    private record Digits(long value, int width) {}

    static String format(Object value, String picture) {
        Interval clock = value instanceof Interval span
                ? span
                : new Interval(0, 0, Micros.of(Values.timestamp(value).toLocalTime()));
        return PART.matcher(picture).replaceAll(part -> {
            if (part.group(3) == null) {
                return Matcher.quoteReplacement(part.group(1) == null ? part.group() : part.group(1));
            }
            String code = part.group(3).toUpperCase(Locale.ROOT);
            boolean padded = part.group(2) == null;
            Digits digits = clockDigits(code, clock);
            if (digits == null && !code.matches("[AP]\\.?M\\.?")) {
                digits = value instanceof Interval span
                        ? spanDigits(code, span)
                        : dateDigits(code, Values.timestamp(value).toLocalDate());
            }
            if (digits == null) {
                return cased(name(code, value, clock, padded), part.group(3));
            }
            String number = String.format(Locale.ROOT, padded ? "%0" + digits.width + "d" : "%d", digits.value);
            return part.group(4) == null ? number : number + cased(ordinalSuffix(digits.value), part.group(4));
        });
    }

    private static @Nullable Digits clockDigits(String code, Interval clock) {
        long seconds = clock.micros() / Interval.MICROS_PER_SECOND;
        long fraction = clock.micros() % Interval.MICROS_PER_SECOND;
        return switch (code) {
            case "HH24" -> new Digits(seconds / 3600, 2);
            case "HH12", "HH" -> new Digits((seconds / 3600 + 11) % 12 + 1, 2);
            case "MI" -> new Digits(seconds / 60 % 60, 2);
            case "SS" -> new Digits(seconds % 60, 2);
            case "SSSS", "SSSSS" -> new Digits(seconds, 1);
            case "MS" -> new Digits(fraction / 1000, 3);
            case "US" -> new Digits(fraction, 6);
            case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" ->
                new Digits(fraction / (long) Math.pow(10, '6' - code.charAt(2)), code.charAt(2) - '0');
            default -> null;
        };
    }

    private static Digits spanDigits(String code, Interval span) {
        return switch (code) {
            case "YYYY", "YYY", "YY", "Y" -> new Digits(span.months() / 12, code.length());
            case "MM" -> new Digits(span.months() % 12, 2);
            case "DD" -> new Digits(span.days(), 2);
            default -> throw Problem.BAD_DATETIME.with("interval format", code);
        };
    }

    private static @Nullable Digits dateDigits(String code, LocalDate date) {
        int year = date.get(ChronoField.YEAR_OF_ERA);
        return switch (code) {
            case "YYYY" -> new Digits(year, 4);
            case "YYY", "YY", "Y" -> new Digits(year % (long) Math.pow(10, code.length()), code.length());
            case "IYYY" -> new Digits(date.get(IsoFields.WEEK_BASED_YEAR), 4);
            case "IW" -> new Digits(date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
            case "ID" -> new Digits(date.getDayOfWeek().getValue(), 1);
            case "IDDD" ->
                new Digits(
                        (date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) - 1) * 7L
                                + date.getDayOfWeek().getValue(),
                        3);
            case "MM" -> new Digits(date.getMonthValue(), 2);
            case "DDD" -> new Digits(date.getDayOfYear(), 3);
            case "DD" -> new Digits(date.getDayOfMonth(), 2);
            case "D" -> new Digits(date.getDayOfWeek().getValue() % 7 + 1, 1);
            case "WW" -> new Digits((date.getDayOfYear() + 6) / 7, 2);
            case "W" -> new Digits((date.getDayOfMonth() + 6) / 7, 1);
            case "CC" -> new Digits((year + 99) / 100, 2);
            case "J" -> new Digits(date.getLong(JulianFields.JULIAN_DAY), 1);
            case "Q" -> new Digits(date.get(IsoFields.QUARTER_OF_YEAR), 1);
            default -> null;
        };
    }

    private static String name(String code, Object value, Interval clock, boolean padded) {
        boolean morning = clock.micros() % Interval.MICROS_PER_DAY < Interval.MICROS_PER_DAY / 2;
        return switch (code) {
            case "MONTH", "DAY" -> {
                LocalDateTime moment = Values.timestamp(value);
                String name = code.equals("DAY")
                        ? moment.getDayOfWeek().name()
                        : moment.getMonth().name();
                yield padded ? name + " ".repeat(LONGEST_NAME - name.length()) : name;
            }
            case "MON" -> Values.timestamp(value).getMonth().name().substring(0, 3);
            case "DY" -> Values.timestamp(value).getDayOfWeek().name().substring(0, 3);
            case "BC", "AD" -> Values.timestamp(value).getYear() > 0 ? "AD" : "BC";
            case "TZ" -> value instanceof LocalDateTime ? "" : "UTC";
            case "OF", "TZH" -> "+00";
            case "TZM" -> "00";
            default -> (morning ? "A" : "P") + code.substring(1);
        };
    }

    /** An upper-case name in the letter case in which its code was written. */
    private static String cased(String name, String code) {
        if (Character.isLowerCase(code.charAt(0))) {
            return name.toLowerCase(Locale.ROOT);
        }
        return name.isEmpty() || !Character.isLowerCase(code.charAt(1))
                ? name
                : name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT);
    }

    static String ordinalSuffix(long number) {
        long last = number % 100 / 10 == 1 ? 0 : number % 10;
        return last == 1 ? "ST" : last == 2 ? "ND" : last == 3 ? "RD" : "TH";
    }

    /** The time in UTC that the text names. Whatever stands between fields is skipped. */
    static LocalDateTime parse(String text, String picture) {
        Map<String, String> found = new HashMap<>();
        int position = 0;
        List<MatchResult> parts = PART.matcher(picture).results().toList();
        for (int i = 0; i < parts.size() && position < text.length(); i++) {
            MatchResult part = parts.get(i);
            if (part.group(3) == null) {
                boolean separator = part.group(1) == null
                        && !Character.isLetterOrDigit(part.group().charAt(0));
                if (!separator || !Character.isLetterOrDigit(text.charAt(position))) {
                    position += part.group(1) == null ? 1 : part.group(1).length();
                }
                continue;
            }
            String code = part.group(3).toUpperCase(Locale.ROOT);
            boolean runsOn = i + 1 < parts.size() && parts.get(i + 1).group(3) != null;
            Matcher field = Pattern.compile(
                            "\\s*(" + shape(code, runsOn) + ")" + (part.group(4) == null ? "" : "[a-zA-Z]{2}"))
                    .matcher(text)
                    .region(position, text.length());
            if (!field.lookingAt()) {
                throw Problem.BAD_DATETIME.with("timestamp in the format " + picture, text);
            }
            found.put(
                    code.replaceFirst("^[AP]\\.?M\\.?$", "AM")
                            .replaceFirst("^HH.*", "HH")
                            .replace("MONTH", "MON"),
                    field.group(1).toUpperCase(Locale.ROOT));
            position = field.end();
        }
        return assembled(found);
    }

    private static String shape(String code, boolean runsOn) {
        return switch (code) {
            case "MON", "DY" -> "[a-zA-Z]{3}";
            case "MONTH", "DAY" -> "[a-zA-Z]{3,9}";
            case "AM", "PM", "A.M.", "P.M." -> "[aApP]\\.?[mM]\\.?";
            case "TZH" -> "[+-]?\\d{1,2}";
            case "YYYY" -> runsOn ? "\\d{4}" : "\\d{1,6}";
            case "US" -> "\\d{1,6}";
            case "MS", "DDD" -> "\\d{1,3}";
            case "YY", "MM", "DD", "HH", "HH12", "HH24", "MI", "SS", "TZM" -> runsOn ? "\\d{1,2}" : "\\d{1,6}";
            default -> throw Problem.NOT_SUPPORTED.with("reading the field " + code);
        };
    }

    private static LocalDateTime assembled(Map<String, String> found) {
        ToIntBiFunction<String, Integer> number =
                (code, otherwise) -> Integer.parseInt(found.getOrDefault(code, otherwise.toString()));
        int year = found.containsKey("YY")
                ? 1970 + Math.floorMod(number.applyAsInt("YY", 0) - 70, 100)
                : number.applyAsInt("YYYY", 0);
        String monthName = found.get("MON");
        int month = monthName == null
                ? number.applyAsInt("MM", 1)
                : Stream.of(Month.values())
                        .filter(candidate -> candidate.name().startsWith(monthName))
                        .findFirst()
                        .orElseThrow(() -> Problem.BAD_DATETIME.with("month", monthName))
                        .getValue();
        LocalDate date = found.containsKey("DDD")
                ? LocalDate.ofYearDay(year, number.applyAsInt("DDD", 1))
                : LocalDate.of(year, month, number.applyAsInt("DD", 1));
        int hour = number.applyAsInt("HH", 0);
        String half = found.get("AM");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12 + (half.startsWith("P") ? 12 : 0);
        }
        int nanos = new BigDecimal("0." + found.getOrDefault("US", found.getOrDefault("MS", "0")))
                .movePointRight(9)
                .intValue();
        int offsetSign = found.getOrDefault("TZH", "").startsWith("-") ? -1 : 1;
        return date.atTime(hour, number.applyAsInt("MI", 0), number.applyAsInt("SS", 0), nanos)
                .minusHours(number.applyAsInt("TZH", 0))
                .minusMinutes((long) offsetSign * number.applyAsInt("TZM", 0));
    }
}
