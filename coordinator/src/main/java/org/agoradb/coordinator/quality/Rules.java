package org.agoradb.coordinator.quality;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.config.Formula;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.TaskId;

/** The contents of one valid {@code quality.toml}. */
public record Rules(List<Rule> rules) {
    /** A rule and a task, which fire together at most once in an attempt. */
    public record Key(String rule, TaskId task) {}

    /**
     * A rule that is to act on a task.
     *
     * @param forecast how it falls short
     * @param failure why the rule's condition has no value, in which case it does not act
     */
    public record Firing(Rule rule, Monitor task, String forecast, Optional<String> failure) {
        public Key key() {
            return new Key(rule.name(), task.task().id());
        }

        @Override
        public String toString() {
            return rule.name() + " on a forecast of " + forecast;
        }
    }

    /** A mistake carries its line and column. */
    public static Rules parse(String file, String text) {
        List<Rule> rules = new ArrayList<>();
        for (Section rule : Section.parse(file, text, "rule").sections("rule", Rule.KEYS)) {
            rules.add(Rule.in(rule, rules.size() + 1));
        }
        return new Rules(List.copyOf(rules));
    }

    /** In the file's order, and for each rule the worst task first. */
    public List<Firing> due(Standing standing, Forecast forecast, Goals goals, Set<Key> fired) {
        List<Firing> due = new ArrayList<>();
        for (Rule rule : rules) {
            Optional<String> shortfall = rule.on().in(forecast, standing, goals);
            if (shortfall.isEmpty()
                    || (rule.action().reruns() && standing.firstRow().isPresent())) {
                continue;
            }
            for (Monitor task : standing.laggards()) {
                Firing firing = new Firing(rule, task, shortfall.get(), Optional.empty());
                try {
                    if (!fired.contains(firing.key()) && rule.matches(task, forecast, standing, goals)) {
                        due.add(firing);
                    }
                } catch (Formula.Failure e) {
                    due.add(new Firing(rule, task, shortfall.get(), Optional.ofNullable(e.getMessage())));
                }
            }
        }
        return due;
    }
}
