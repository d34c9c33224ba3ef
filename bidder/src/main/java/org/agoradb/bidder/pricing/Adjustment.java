package org.agoradb.bidder.pricing;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.agoradb.core.config.Formula;
import org.agoradb.core.config.Section;

/** What a rule or an offer does to a price, and for which jobs. */
record Adjustment(Formula when, Action action, Formula amount) {
    enum Action {
        MULTIPLY,
        ADD,
        PRICE;

        String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The owner's intent for a job is unknown. Its message goes on from the rule's name. */
    static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }

    /** A section with none of the actions' keys changes nothing. */
    static Adjustment in(Section section) {
        Action action = Stream.of(Action.values())
                .filter(candidate -> section.value(candidate.key()).isPresent())
                .findFirst()
                .orElse(Action.MULTIPLY);
        if (section.value(action.key()).orElse(1) instanceof Number amount && !takes(action, amount.doubleValue())) {
            throw section.mistake(
                    action.key(),
                    "'" + action.key() + "' must be " + (action == Action.ADD ? "a finite number" : "zero or more"));
        }
        return new Adjustment(Job.WORDS.condition(section, "when"), action, Job.WORDS.number(section, action.key()));
    }

    /** Refuses a section that has more or fewer than one of these keys. */
    static void requireOne(Section section, String what, String... keys) {
        List<String> present =
                Stream.of(keys).filter(key -> section.value(key).isPresent()).toList();
        if (present.size() != 1) {
            throw section.mistake(
                    present.isEmpty() ? "when" : present.get(1),
                    what + " needs exactly one of " + String.join(", ", keys));
        }
    }

    boolean matches(Map<String, Object> job) throws Failure {
        return (Boolean) evaluate(when, job);
    }

    /** A price never falls below zero. */
    double apply(double credits, Map<String, Object> job) throws Failure {
        double value = ((Number) evaluate(amount, job)).doubleValue();
        if (!takes(action, value)) {
            throw new Failure((action == Action.MULTIPLY ? "multiplies by " : "gives ") + value);
        }
        double result = switch (action) {
            case MULTIPLY -> credits * value;
            case ADD -> credits + value;
            case PRICE -> value;
        };
        return Doubles.constrainToRange(result, 0, Double.MAX_VALUE);
    }

    private static Object evaluate(Formula formula, Map<String, Object> job) throws Failure {
        try {
            return formula.evaluate(job);
        } catch (Formula.Failure e) {
            throw new Failure("failed: " + e.getMessage());
        }
    }

    private static boolean takes(Action action, double amount) {
        return Double.isFinite(amount) && (amount >= 0 || action == Action.ADD);
    }
}
