package org.agoradb.core.type;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;

/** Dates and times as text: ISO 8601, and dates that spell out their month, since neither can be misread. */
public final class DateTimeText {
    private static final String CLOCK =
            "(?<hour>\\d{1,2}):(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?<fraction>\\.\\d{0,30})?)?"
                    + "(?: ?(?<half>[ap]m))?";
    private static final String ZONE = "(?: ?(?<zone>[+-]\\d{1,2}(?::?\\d\\d){0,2}|(?!bc$|ad$)[a-z][\\w/+-]{0,60}))?";
    private static final String AFTER_DAY = "(?:(?:t|,? {1,9})" + CLOCK + ")?" + ZONE + "(?: (?<era>bc|ad))?";
    private static final Pattern TIME =
            Pattern.compile("(?:\\d{4}-\\d\\d-\\d\\d[t ])?" + CLOCK + ZONE, Pattern.CASE_INSENSITIVE);
    private static final List<Pattern> TIMESTAMPS = Stream.of(
                    "(?<year>\\d{4,7})[-/.](?<month>\\d{1,2}|[a-z]{3,9})[-/.](?<day>\\d{1,2})",
                    "(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)",
                    "(?<day>\\d{1,2})[- ](?<month>[a-z]{3,9}),?[- ](?<year>\\d{4})",
                    "(?<month>[a-z]{3,9})[- ](?<day>\\d{1,2}),?[- ](?<year>\\d{4})")
            .map(day -> Pattern.compile(day + AFTER_DAY, Pattern.CASE_INSENSITIVE))
            .toList();

    /** Each is one offset all year, though the IANA database has some of these names for zones with summer time. */
    private static final Map<String, Integer> ABBREVIATIONS = Map.ofEntries(
            Map.entry("Z", 0),
            Map.entry("WET", 0),
            Map.entry("BST", 1),
            Map.entry("CET", 1),
            Map.entry("MET", 1),
            Map.entry("CEST", 2),
            Map.entry("EET", 2),
            Map.entry("EEST", 3),
            Map.entry("JST", 9),
            Map.entry("EDT", -4),
            Map.entry("EST", -5),
            Map.entry("CDT", -5),
            Map.entry("CST", -6),
            Map.entry("MDT", -6),
            Map.entry("MST", -7),
            Map.entry("PDT", -7),
            Map.entry("PST", -8),
            Map.entry("HST", -10));

    private DateTimeText() {}

    /** A zone by its abbreviation or its name in the IANA database, in any letter case. */
    public static ZoneId zone(String name) {
        Integer hours = ABBREVIATIONS.get(name.toUpperCase(Locale.ROOT));
        if (hours != null) {
            return ZoneOffset.ofHours(hours);
        }
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> Problem.BAD_ARGUMENT.with("time zone \"" + name + "\" not recognized"));
    }

    /** The instant at which a zone's clocks show this time. Of two such instants, PostgreSQL takes the later. */
    public static Instant instant(LocalDateTime local, ZoneId zone) {
        return local.atZone(zone).withLaterOffsetAtOverlap().toInstant();
    }

    static String format(Object pointInTime) {
        LocalDateTime at = Values.timestamp(pointInTime);
        int year = at.getYear() > 0 ? at.getYear() : 1 - at.getYear();
        return String.format(Locale.ROOT, "%04d-%02d-%02d", year, at.getMonthValue(), at.getDayOfMonth())
                + (pointInTime instanceof LocalDate ? "" : " " + formatClock(Micros.of(at.toLocalTime())))
                + (pointInTime instanceof Instant ? "+00" : "")
                + (at.getYear() > 0 ? "" : " BC");
    }

    static String formatClock(long micros) {
        long seconds = micros / Interval.MICROS_PER_SECOND;
        BigDecimal fraction = BigDecimal.valueOf(micros % Interval.MICROS_PER_SECOND, 6);
        return String.format(Locale.ROOT, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60)
                + fraction.stripTrailingZeros().toPlainString().substring(1);
    }

    static Object parse(String text, SqlType type) {
        if (text.strip().equalsIgnoreCase("epoch")) {
            return Instant.EPOCH;
        }
        Matcher fields = TIMESTAMPS.stream()
                .map(pattern -> pattern.matcher(text.strip()))
                .filter(Matcher::matches)
                .findFirst()
                .orElseThrow(() -> Problem.BAD_DATETIME
                        .with(type, ValueText.excerpt(text))
                        .hint("Write it as 2026-01-31 or 2026-01-31 14:30:00."));
        try {
            int year = ChronoField.YEAR_OF_ERA.checkValidIntValue(number(fields, "year"));
            LocalDate day = LocalDate.of(
                    "bc".equalsIgnoreCase(fields.group("era")) ? 1 - year : year,
                    month(fields.group("month")),
                    number(fields, "day"));
            LocalDateTime local = day.atStartOfDay().plus(clock(fields), ChronoUnit.MICROS);
            ZoneId zone = zone(fields);
            return switch (type.kind()) {
                case DATE -> day;
                case TIMESTAMPTZ -> instant(local, zone);
                default -> local;
            };
        } catch (DateTimeException e) {
            throw Problem.DATETIME_OUT_OF_RANGE.with(text);
        }
    }

    static LocalTime parseTime(String text) {
        Matcher fields = TIME.matcher(text.strip());
        if (!fields.matches()) {
            throw Problem.BAD_DATETIME.with(SqlType.TIME, ValueText.excerpt(text));
        }
        try {
            return Micros.toTime(clock(fields));
        } catch (DateTimeException e) {
            throw Problem.DATETIME_OUT_OF_RANGE.with(text);
        }
    }

    private static ZoneId zone(Matcher fields) {
        String zone = fields.group("zone");
        if (zone == null) {
            return ZoneOffset.UTC;
        }
        return Character.isLetter(zone.charAt(0))
                ? zone(zone)
                : ZoneOffset.of(zone.replaceFirst("^(.)(\\d:)", "$10$2"));
    }

    private static Month month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Month.of(Integer.parseInt(text));
        }
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new DateTimeException(text));
    }

    /** Microseconds since midnight. */
    private static long clock(Matcher fields) {
        int hour = number(fields, "hour");
        String half = fields.group("half");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (half.equalsIgnoreCase("pm") ? 12 : 0);
        }
        String fraction = "0" + Objects.toString(fields.group("fraction"), "");
        long micros =
                ((hour * 60L + number(fields, "minute")) * 60 + number(fields, "second")) * Interval.MICROS_PER_SECOND
                        + new BigDecimal(fraction)
                                .movePointRight(6)
                                .setScale(0, RoundingMode.HALF_EVEN)
                                .longValue();
        if (number(fields, "minute") > 59 || number(fields, "second") > 60 || micros > Interval.MICROS_PER_DAY) {
            throw new DateTimeException(fields.group());
        }
        return micros;
    }

    private static int number(Matcher fields, String name) {
        return Integer.parseInt(Objects.toString(fields.group(name), "0"));
    }
}
