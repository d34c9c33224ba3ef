package org.agoradb.core.market;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as users write them: {@code 250ms}, {@code 1.5s}, {@code 2min}, {@code 1h}. */
public final class Durations {
    private static final Pattern SYNTAX = Pattern.compile("(?i)\\s*(\\d{1,9}(?:\\.\\d{1,6})?)\\s*(ms|s|min|m|h)\\s*");
    private static final Duration LONGEST = Duration.ofDays(365);

    private Durations() {}

    /** Empty if the text is no duration, or one of more than a year. */
    public static Optional<Duration> parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        double nanosPerUnit = switch (parts.group(2).toLowerCase(Locale.ROOT)) {
            case "ms" -> 1e6;
            case "s" -> 1e9;
            case "h" -> 3600e9;
            default -> 60e9;
        };
        Duration duration = Duration.ofNanos(Math.round(Double.parseDouble(parts.group(1)) * nanosPerUnit));
        return duration.compareTo(LONGEST) <= 0 ? Optional.of(duration) : Optional.empty();
    }

    public static String format(Duration duration) {
        boolean inSeconds = duration.toSeconds() > 0 || duration.isZero();
        BigDecimal amount = BigDecimal.valueOf(duration.toNanos(), inSeconds ? 9 : 6);
        return amount.stripTrailingZeros().toPlainString() + (inSeconds ? "s" : "ms");
    }
}
