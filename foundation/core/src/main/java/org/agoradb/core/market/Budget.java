package org.agoradb.core.market;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;

/**
 * What an answer is worth to a user, by how long it takes. The curve is level up to its first point, falls in straight
 * lines between points, and ends at the last: a later answer is no deal.
 */
public record Budget(List<Point> points) {
    private static final Pattern POINT = Pattern.compile("\\s*(\\d{1,12}(?:\\.\\d{1,6})?)\\s*@(.*)");
    private static final int MOST_POINTS = 100;

    public record Point(Money worth, Duration delay) {
        @Override
        public String toString() {
            return worth + "@" + Durations.format(delay);
        }
    }

    public Budget {
        points = List.copyOf(points);
    }

    /** Reads a curve such as {@code 10@1s, 2@30s}. */
    public static Budget parse(String text) {
        List<Point> points = new ArrayList<>();
        for (String part : Splitter.on(',').split(text)) {
            Point point = point(part);
            if (!points.isEmpty()) {
                checkOrder(points.get(points.size() - 1), point);
            }
            if (points.size() == MOST_POINTS) {
                throw invalid("it has more than " + MOST_POINTS + " points");
            }
            points.add(point);
        }
        return new Budget(points);
    }

    /** B(delay), or empty past the curve's end. */
    public Optional<Money> worthAt(Duration delay) {
        Point before = null;
        for (Point point : points) {
            if (delay.compareTo(point.delay()) <= 0) {
                return Optional.of(before == null ? point.worth() : between(before, point, delay));
            }
            before = point;
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return points.stream().map(Point::toString).collect(joining(", "));
    }

    private static Money between(Point before, Point after, Duration delay) {
        double remaining = (double) after.delay().minus(delay).toNanos()
                / after.delay().minus(before.delay()).toNanos();
        long fall = before.worth().minus(after.worth()).micros();
        return after.worth().plus(new Money(Math.min(fall, (long) (fall * remaining))));
    }

    private static Point point(String text) {
        Matcher parts = POINT.matcher(text.strip());
        Optional<Duration> delay = parts.matches() ? Durations.parse(parts.group(2)) : Optional.empty();
        if (delay.isEmpty()) {
            throw invalid(
                    "'" + text.strip() + "' is not credits@delay, with up to 12 digits of credits and a year's delay");
        }
        return new Point(Money.ofCredits(new BigDecimal(parts.group(1))), delay.get());
    }

    private static void checkOrder(Point earlier, Point later) {
        if (later.delay().compareTo(earlier.delay()) <= 0) {
            throw invalid("delays must rise, but " + later + " follows " + earlier);
        }
        if (later.worth().compareTo(earlier.worth()) > 0) {
            throw invalid("a later answer cannot be worth more, but " + later + " follows " + earlier);
        }
    }

    private static AgoraException invalid(String reason) {
        return Problem.INVALID_SETTING
                .with("budget", reason)
                .hint("A budget is 'none' or a curve such as '10@1s, 2@30s'.");
    }
}
