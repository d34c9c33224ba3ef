package org.agoradb.yellowpages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.config.Formula;
import org.agoradb.core.error.AgoraException;
import org.agoradb.proto.Advertisement;

/** Reads a rule such as {@code kind = 'data' AND theme = 'weather' AND price <= 0.2}. */
final class RuleParser {
    private static final int LONGEST = 2000;
    private static final Pattern CONDITION = Pattern.compile(
            "\\s*(\\w+)\\s*(<=|>=|[=<>])\\s*(?:'((?:[^']++|'')*+)'|([-+]?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)(?![\\w.]))\\s*");
    private static final Pattern AND = Pattern.compile("(?i)and\\b");
    private static final List<String> KINDS = Arrays.stream(Advertisement.Kind.values())
            .filter(kind -> kind != Advertisement.Kind.UNRECOGNIZED)
            .map(Facts::word)
            .toList();

    private final Function<String, AgoraException> mistake;

    RuleParser(Function<String, AgoraException> mistake) {
        this.mistake = mistake;
    }

    Rule parse(String text) {
        if (text.length() > LONGEST) {
            throw mistake.apply("a rule can have " + LONGEST + " characters");
        } else if (text.strip().equalsIgnoreCase("true")) {
            return Rule.EVERYTHING;
        }
        List<Condition> conditions = new ArrayList<>();
        for (int at = 0; ; ) {
            Matcher condition = CONDITION.matcher(text).region(at, text.length());
            if (!condition.lookingAt()) {
                throw mistake.apply("expected a condition such as theme = 'weather' or price <= 0.2 at \""
                        + text.substring(at).strip() + "\"");
            }
            conditions.add(condition(condition));
            if (condition.end() == text.length()) {
                return checked(new Rule(conditions), text);
            }
            Matcher and = AND.matcher(text).region(condition.end(), text.length());
            if (!and.lookingAt()) {
                throw mistake.apply(
                        "expected AND at \"" + text.substring(condition.end()) + "\"; for OR, write two rules");
            }
            at = and.end();
        }
    }

    private Rule checked(Rule rule, String text) {
        if (rule.conditions().size() > Rule.MOST_CONDITIONS) {
            throw mistake.apply("a rule can have " + Rule.MOST_CONDITIONS + " conditions");
        } else if (rule.isImpossible()) {
            throw mistake.apply("no number meets \"" + text + "\"");
        }
        return rule;
    }

    private Condition condition(Matcher written) {
        String property = written.group(1).toLowerCase(Locale.ROOT);
        String operator = written.group(2);
        if (written.group(3) != null) {
            String text = Formula.composed(written.group(3).replace("''", "'"));
            return is(property, operator, property.equals(Facts.KIND) ? text.toLowerCase(Locale.ROOT) : text);
        }
        double number = Double.parseDouble(written.group(4));
        if (Facts.TEXTS.contains(property)) {
            throw mistake.apply("'" + property + "' is a text, in single quotes");
        } else if (Double.isInfinite(number)) {
            throw mistake.apply(written.group(4) + " is too large");
        }
        double least = switch (operator) {
            case ">" -> Math.nextUp(number);
            case ">=", "=" -> number;
            default -> Double.NEGATIVE_INFINITY;
        };
        double most = switch (operator) {
            case "<" -> Math.nextDown(number);
            case "<=", "=" -> number;
            default -> Double.POSITIVE_INFINITY;
        };
        return new Condition.Within(property, least, most);
    }

    private Condition is(String property, String operator, String text) {
        if (Facts.NUMBERS.contains(property)) {
            throw mistake.apply("'" + property + "' is a number, without quotes");
        } else if (!operator.equals("=")) {
            throw mistake.apply("a text can only be compared with =");
        } else if (property.equals(Facts.KIND) && !KINDS.contains(text)) {
            throw mistake.apply("'" + text + "' is not a kind; the kinds are " + String.join(", ", KINDS));
        }
        return new Condition.Is(property, text);
    }
}
