package org.agoradb.coordinator.quality;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.core.config.Formula;
import org.agoradb.core.config.Section;

/**
 * One {@code [[rule]]}: an event, a condition and an action.
 *
 * @param name as messages give it
 * @param priority the level that {@link Action#PRIORITY} sets
 */
public record Rule(String name, Violation on, Formula when, Action action, int priority) {
    public enum Action {
        ABORT,
        REAUCTION,
        COMPRESS,
        PRIORITY,
        ADD_FRAGMENT;

        /** Whether it runs the query again, which cannot be done once a row has left. */
        boolean reruns() {
            return this == REAUCTION || this == ADD_FRAGMENT;
        }
    }

    private static final int HIGHEST_PRIORITY = 100;

    static final String[] KEYS = {"name", "on", "when", "do", "priority"};

    private static final Formula.Vocabulary WORDS = new Formula.Vocabulary(Map.ofEntries(
            Map.entry("requester", Formula.Kind.TEXT),
            Map.entry("tables", Formula.Kind.TEXTS),
            Map.entry("attempt", Formula.Kind.WHOLE),
            Map.entry("elapsed", Formula.Kind.NUMBER),
            Map.entry("promised", Formula.Kind.NUMBER),
            Map.entry("delay", Formula.Kind.NUMBER),
            Map.entry("first_row", Formula.Kind.NUMBER),
            Map.entry("cost", Formula.Kind.NUMBER),
            Map.entry("worth", Formula.Kind.NUMBER),
            Map.entry("coverage", Formula.Kind.NUMBER),
            Map.entry("site", Formula.Kind.TEXT),
            Map.entry("work", Formula.Kind.TEXT),
            Map.entry("stage", Formula.Kind.TEXT),
            Map.entry("rows", Formula.Kind.NUMBER),
            Map.entry("expected_rows", Formula.Kind.NUMBER),
            Map.entry("sending", Formula.Kind.NUMBER)));

    /** {@code number} counts from 1. */
    static Rule in(Section rule, int number) {
        Violation on = oneOf(rule, "on", Violation.values());
        Action action = oneOf(rule, "do", Action.values());
        Optional<Double> level = rule.number("priority");
        if (level.isPresent() != (action == Action.PRIORITY)) {
            throw rule.mistake(level.isPresent() ? "priority" : "do", "'priority' and do = \"priority\" go together");
        }
        double priority = level.orElse(0.0);
        if (!(Math.abs(priority) <= HIGHEST_PRIORITY && priority == Math.rint(priority))) {
            throw rule.mistake(
                    "priority",
                    "'priority' must be a whole number from " + -HIGHEST_PRIORITY + " to " + HIGHEST_PRIORITY);
        }
        String name = "rule " + number
                + rule.text("name").map(given -> " ('" + given + "')").orElse("");
        return new Rule(name, on, WORDS.condition(rule, "when"), action, (int) priority);
    }

    boolean matches(Monitor task, Forecast forecast, Standing standing, Goals goals) throws Formula.Failure {
        return (Boolean) when.evaluate(Map.ofEntries(
                Map.entry("requester", Formula.composed(goals.requester())),
                Map.entry(
                        "tables",
                        standing.coverage().needed().values().stream()
                                .distinct()
                                .map(table -> Formula.composed(table.toString()))
                                .toList()),
                Map.entry("attempt", (long) standing.attempt()),
                Map.entry("elapsed", seconds(standing.elapsed())),
                Map.entry("promised", seconds(standing.promised())),
                Map.entry("delay", seconds(forecast.delay())),
                Map.entry("first_row", seconds(forecast.firstRow())),
                Map.entry("cost", forecast.cost().credits().doubleValue()),
                Map.entry(
                        "worth",
                        forecast.worth(goals)
                                .map(worth -> worth.credits().doubleValue())
                                .orElse(Double.POSITIVE_INFINITY)),
                Map.entry("coverage", forecast.coverage().share()),
                Map.entry("site", task.bid().performer().name()),
                Map.entry("work", task.task().work().toString()),
                Map.entry("stage", task.stage().toString()),
                Map.entry("rows", (double) task.rows()),
                Map.entry("expected_rows", task.expectedRows()),
                Map.entry("sending", task.spent().isZero() ? 0.0 : seconds(task.sending()) / seconds(task.spent()))));
    }

    private static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }

    private static <T extends Enum<T>> T oneOf(Section rule, String key, T[] choices) {
        List<String> words = Stream.of(choices)
                .map(choice -> Ascii.toLowerCase(choice.name()))
                .toList();
        String word = Ascii.toLowerCase(rule.requiredText(key));
        if (!words.contains(word)) {
            throw rule.mistake(key, "'" + key + "' must be one of " + String.join(", ", words));
        }
        return choices[words.indexOf(word)];
    }
}
