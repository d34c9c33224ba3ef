package org.agoradb.core.type;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.error.Problem;

/** Intervals as text: {@code 1 year 2 mons 3 days 04:05:06}, and on input also {@code 1-2} and ISO 8601. */
final class IntervalText {
    private static final String AMOUNT = "(?<amount>\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20})";
    private static final Pattern PART = Pattern.compile("\\G[\\s,@]*(?<sign>[+-]?) ?(?:"
            + "(?<hours>\\d{1,12}):(?<minutes>[0-5]?\\d)(?::(?<seconds>[0-5]?\\d(?:\\.\\d{1,20})?))?"
            + "|(?<years>\\d{1,12})-(?<months>\\d{1,2})"
            + "|" + AMOUNT + " *(?<unit>[a-z]*))");
    private static final Pattern BEFORE_CLOCK = Pattern.compile(" *[+-]?\\d+:");

    private BigDecimal months = BigDecimal.ZERO;
    private BigDecimal days = BigDecimal.ZERO;
    private BigDecimal seconds = BigDecimal.ZERO;

    private IntervalText() {}

    static String format(Interval interval) {
        StringJoiner text = new StringJoiner(" ");
        long[] amounts = {interval.months() / 12, interval.months() % 12, interval.days()};
        String[] units = {" year", " mon", " day"};
        boolean afterNegative = false;
        for (int i = 0; i < amounts.length; i++) {
            if (amounts[i] != 0) {
                text.add((afterNegative && amounts[i] > 0 ? "+" : "")
                        + amounts[i]
                        + units[i]
                        + (amounts[i] == 1 ? "" : "s"));
                afterNegative = amounts[i] < 0;
            }
        }
        if (interval.micros() != 0 || text.length() == 0) {
            String sign = afterNegative ? "+" : "";
            text.add((interval.micros() < 0 ? "-" : sign) + DateTimeText.formatClock(Math.abs(interval.micros())));
        }
        return text.toString();
    }

    static Interval parse(String text) {
        String words = spelledOut(text.strip().toLowerCase(Locale.ROOT));
        boolean ago = words.endsWith(" ago");
        String parts = ago ? words.substring(0, words.length() - 4) : words;
        IntervalText sum = new IntervalText();
        Matcher part = PART.matcher(parts);
        int end = 0;
        while (part.find()
                && sum.add(
                        part,
                        ago,
                        BEFORE_CLOCK
                                .matcher(parts)
                                .region(part.end(), parts.length())
                                .lookingAt())) {
            end = part.end();
        }
        if (end == 0 || end < parts.length()) {
            throw Problem.BAD_DATETIME.with(SqlType.INTERVAL, ValueText.excerpt(text));
        }
        try {
            return sum.total();
        } catch (ArithmeticException e) {
            throw Problem.DATETIME_OUT_OF_RANGE.with(ValueText.excerpt(text));
        }
    }

    /** ISO 8601's M is months before the T and minutes after it. */
    private static String spelledOut(String text) {
        if (!text.startsWith("p")) {
            return text;
        }
        String[] halves = text.substring(1).split("t", 2);
        return halves[0].replace("m", "mon") + (halves.length > 1 ? halves[1] : "");
    }

    private boolean add(Matcher part, boolean ago, boolean beforeClock) {
        boolean negative = part.group("sign").equals("-") != ago;
        for (String unit : List.of("hours", "minutes", "seconds", "years", "months")) {
            if (part.group(unit) != null) {
                add(part.group(unit), negative, unit);
            }
        }
        String unit = part.group("unit");
        String implied = beforeClock ? "days" : "seconds";
        return unit == null || add(part.group("amount"), negative, unit.isEmpty() ? implied : unit);
    }

    private boolean add(String digits, boolean negative, String unit) {
        BigDecimal amount = new BigDecimal((negative ? "-" : "") + digits);
        switch (unit) {
            case "millennium", "millennia", "millenniums" -> addYears(amount.movePointRight(3));
            case "century", "centuries" -> addYears(amount.movePointRight(2));
            case "decade", "decades" -> addYears(amount.movePointRight(1));
            case "y", "yr", "yrs", "year", "years" -> addYears(amount);
            case "mon", "mons", "month", "months" -> months = months.add(amount);
            case "w", "week", "weeks" -> days = days.add(times(amount, 7));
            case "d", "day", "days" -> days = days.add(amount);
            case "h", "hr", "hrs", "hour", "hours" -> seconds = seconds.add(times(amount, 3600));
            case "m", "min", "mins", "minute", "minutes" -> seconds = seconds.add(times(amount, 60));
            case "s", "sec", "secs", "second", "seconds" -> seconds = seconds.add(amount);
            case "ms", "msec", "msecs", "millisecond", "milliseconds" -> seconds = seconds.add(amount.movePointLeft(3));
            case "us", "usec", "usecs", "microsecond", "microseconds" -> seconds = seconds.add(amount.movePointLeft(6));
            default -> {
                return false;
            }
        }
        return true;
    }

    private void addYears(BigDecimal years) {
        months = months.add(times(years, 12).setScale(0, RoundingMode.HALF_EVEN));
    }

    /** Fractions of a month spill into days, and fractions of a day into the clock. */
    private Interval total() {
        BigDecimal allDays = days.add(times(months.remainder(BigDecimal.ONE), Interval.DAYS_PER_MONTH));
        BigDecimal allSeconds = seconds.add(times(allDays.remainder(BigDecimal.ONE), 86_400));
        return new Interval(
                months.toBigInteger().intValueExact(),
                allDays.toBigInteger().intValueExact(),
                allSeconds.movePointRight(6).setScale(0, RoundingMode.HALF_EVEN).longValueExact());
    }

    private static BigDecimal times(BigDecimal amount, int factor) {
        return amount.multiply(BigDecimal.valueOf(factor));
    }
}
