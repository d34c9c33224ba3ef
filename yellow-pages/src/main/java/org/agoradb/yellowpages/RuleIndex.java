package org.agoradb.yellowpages;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Rules, decomposed into their conditions. A rule is a path from the root with one condition on each step, and rules that
 * begin alike share those steps. Each node indexes its steps, so an advertisement walks only along conditions that it meets.
 */
final class RuleIndex<S> {
    private final Map<Condition.Is, RuleIndex<S>> byText = new HashMap<>();
    private final Map<String, Ranges<RuleIndex<S>>> byNumber = new HashMap<>();

    /** Of the rule that ends here. */
    private final Set<S> subscribers = new LinkedHashSet<>();

    void add(Rule rule, S subscriber) {
        RuleIndex<S> node = this;
        for (Condition condition : rule.conditions()) {
            node = node.next(condition);
        }
        node.subscribers.add(subscriber);
    }

    void remove(Rule rule, S subscriber) {
        remove(rule.conditions(), subscriber);
    }

    /** Tells of a subscriber once for each of its rules that selects the advertisement. */
    void match(Facts facts, Consumer<S> selected) {
        subscribers.forEach(selected);
        if (!byText.isEmpty()) {
            for (Condition.Is text : facts.texts()) {
                RuleIndex<S> next = byText.get(text);
                if (next != null) {
                    next.match(facts, selected);
                }
            }
        }
        if (!byNumber.isEmpty()) {
            facts.numbers().forEach((property, number) -> {
                Ranges<RuleIndex<S>> ranges = byNumber.get(property);
                if (ranges != null) {
                    ranges.containing(number, next -> next.match(facts, selected));
                }
            });
        }
    }

    boolean isEmpty() {
        return subscribers.isEmpty() && byText.isEmpty() && byNumber.isEmpty();
    }

    private RuleIndex<S> next(Condition condition) {
        return condition instanceof Condition.Within range
                ? byNumber.computeIfAbsent(range.property(), first -> new Ranges<>())
                        .computeIfAbsent(range, RuleIndex::new)
                : byText.computeIfAbsent((Condition.Is) condition, first -> new RuleIndex<>());
    }

    private void remove(List<Condition> path, S subscriber) {
        if (path.isEmpty()) {
            subscribers.remove(subscriber);
            return;
        }
        RuleIndex<S> next = next(path.get(0));
        next.remove(path.subList(1, path.size()), subscriber);
        if (!next.isEmpty()) {
            return;
        }
        if (path.get(0) instanceof Condition.Within range) {
            byNumber.computeIfPresent(range.property(), (property, ranges) -> {
                ranges.remove(range);
                return ranges.isEmpty() ? null : ranges;
            });
        } else {
            byText.remove((Condition.Is) path.get(0));
        }
    }
}
