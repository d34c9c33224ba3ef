package org.agoradb.coordinator.quality;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** The events that rules answer: the ways in which a forecast can fall short. */
public enum Violation {
    DELAY,
    FIRST_ROW,
    COST,
    COVERAGE;

    /** With no curve to go by, an attempt is late past twice its promise and this much more. */
    private static final Duration GRACE = Duration.ofMillis(50);

    /** Says how the forecast falls short in this way, if it does. */
    Optional<String> in(Forecast forecast, Standing standing, Goals goals) {
        return switch (this) {
            case DELAY ->
                later(
                        "a delay of ",
                        forecast.delay(),
                        goals.deadline()
                                .orElse(standing.begun()
                                        .plus(standing.promised().multipliedBy(2))
                                        .plus(GRACE)));
            case FIRST_ROW ->
                goals.firstRowWithin()
                        .filter(limit -> standing.firstRow().isEmpty())
                        .flatMap(limit -> later("a first row after ", forecast.firstRow(), limit));
            case COST ->
                forecast.worth(goals)
                        .filter(worth -> forecast.cost().compareTo(worth) > 0)
                        .map(worth -> "a cost of " + forecast.cost() + " for an answer worth " + worth);
            case COVERAGE ->
                Optional.of(forecast.coverage())
                        .filter(coverage -> !coverage.meets(goals.minCoverage()))
                        .map(coverage -> String.format(
                                Locale.ROOT, "a coverage of %.2f, under %.2f", coverage.share(), goals.minCoverage()));
        };
    }

    private static Optional<String> later(String what, Duration expected, Duration limit) {
        return expected.compareTo(limit) > 0
                ? Optional.of(what + expected.toMillis() + " ms, past " + limit.toMillis() + " ms")
                : Optional.empty();
    }
}
