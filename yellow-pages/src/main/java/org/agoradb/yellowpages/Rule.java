package org.agoradb.yellowpages;

import com.google.common.base.Joiner;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.RuleSpec;

/** Selects the advertisements that meet all of its conditions. Those are in one order however they were given. */
public record Rule(List<Condition> conditions) {
    public static final Rule EVERYTHING = new Rule(List.of());
    static final int MOST_CONDITIONS = 16;

    public Rule {
        Map<String, Condition.Within> ranges = new TreeMap<>();
        Set<Condition.Is> texts =
                new TreeSet<>(Comparator.comparing(Condition.Is::property).thenComparing(Condition.Is::text));
        for (Condition condition : conditions) {
            if (condition instanceof Condition.Within range) {
                ranges.merge(
                        range.property(),
                        range,
                        (one, other) -> new Condition.Within(
                                one.property(),
                                Math.max(one.least(), other.least()),
                                Math.min(one.most(), other.most())));
            } else {
                texts.add((Condition.Is) condition);
            }
        }
        conditions = Stream.<Condition>concat(texts.stream(), ranges.values().stream())
                .toList();
    }

    public static Rule of(Condition... conditions) {
        return new Rule(List.of(conditions));
    }

    /** The test of whether a rule selects one advertisement. */
    public static Predicate<Rule> selecting(SiteId site, Advertisement advertisement) {
        Facts facts = Facts.of(site, advertisement);
        return rule -> rule.selects(facts);
    }

    boolean selects(Facts facts) {
        return conditions.stream().allMatch(facts::meet);
    }

    /** Whether some range of it is empty, or is not made of numbers. */
    boolean isImpossible() {
        return conditions.stream()
                .anyMatch(condition -> condition instanceof Condition.Within range && !(range.least() <= range.most()));
    }

    public RuleSpec encode() {
        RuleSpec.Builder spec = RuleSpec.newBuilder();
        for (Condition condition : conditions) {
            RuleSpec.Condition.Builder part = spec.addConditionsBuilder().setProperty(condition.property());
            if (condition instanceof Condition.Within range) {
                part.getRangeBuilder().setLeast(range.least()).setMost(range.most());
            } else {
                part.setText(((Condition.Is) condition).text());
            }
        }
        return spec.build();
    }

    static Rule decode(RuleSpec spec) {
        if (spec.getConditionsCount() > MOST_CONDITIONS) {
            throw Problem.PAST_LIMIT.with("a rule can have " + MOST_CONDITIONS + " conditions");
        }
        Rule rule = new Rule(spec.getConditionsList().stream()
                .<Condition>map(part -> part.hasRange()
                        ? new Condition.Within(
                                part.getProperty(),
                                part.getRange().getLeast(),
                                part.getRange().getMost())
                        : new Condition.Is(part.getProperty(), part.getText()))
                .toList());
        if (rule.isImpossible()) {
            throw Problem.MALFORMED_MESSAGE.with("a rule with an empty range");
        }
        return rule;
    }

    @Override
    public String toString() {
        return conditions.isEmpty() ? "TRUE" : Joiner.on(" AND ").join(conditions);
    }
}
