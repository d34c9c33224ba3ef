package org.agoradb.coordinator.session;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Durations;

/** What a session may set. Each knows its default, and how to check a value and spell it one way. */
enum Setting {
    BUDGET(Setting.NONE),
    FIRST_ROW_WITHIN(Setting.NONE),
    MAX_STALENESS("0s"),
    MIN_COVERAGE("1.0"),
    PLANNING("two_phase"),
    PROTOCOL("auto"),
    SCHEMA("public"),
    SELECTION("greedy"),
    STATEMENT_TIMEOUT(Setting.NONE);

    static final String NONE = "none";

    private static final Pattern SHARE = Pattern.compile("\\d{1,9}(\\.\\d{0,30})?|\\.\\d{1,30}");

    private final String initial;

    Setting(String initial) {
        this.initial = initial;
    }

    static Setting named(String name) {
        String key = name.equals("search_path") ? SCHEMA.toString() : name;
        List<String> names = Arrays.stream(values()).map(Setting::toString).toList();
        if (!names.contains(key)) {
            throw Problem.NO_SUCH_OBJECT.with("setting", name).hint(Spelling.suggestion(name, names));
        }
        return values()[names.indexOf(key)];
    }

    String initial() {
        return initial;
    }

    String checked(String value) {
        String word = Ascii.toLowerCase(value.strip());
        return switch (this) {
            case BUDGET -> word.equals(NONE) ? NONE : Budget.parse(value).toString();
            case MAX_STALENESS -> Durations.format(duration(word));
            case MIN_COVERAGE -> share(word);
            case PLANNING -> oneOf(word, "two_phase", "market");
            case PROTOCOL -> oneOf(word, "auto", "bid", "order");
            case SCHEMA -> value;
            case SELECTION -> oneOf(word, "greedy", "pareto");
            case FIRST_ROW_WITHIN, STATEMENT_TIMEOUT ->
                word.equals(NONE) || duration(word).isZero() ? NONE : Durations.format(duration(word));
        };
    }

    @Override
    public String toString() {
        return Ascii.toLowerCase(name());
    }

    private String oneOf(String word, String... choices) {
        if (!List.of(choices).contains(word)) {
            throw Problem.INVALID_SETTING.with(this, "'" + word + "' is not one of " + String.join(", ", choices));
        }
        return word;
    }

    private String share(String value) {
        if (!SHARE.matcher(value).matches() || new BigDecimal(value).compareTo(BigDecimal.ONE) > 0) {
            throw Problem.INVALID_SETTING
                    .with(this, "'" + value + "' is not a share from 0 to 1")
                    .hint("Write one such as '0.75'.");
        }
        BigDecimal share = new BigDecimal(value).stripTrailingZeros();
        return share.setScale(Math.max(1, share.scale())).toPlainString();
    }

    /** As in PostgreSQL, a bare number is milliseconds. */
    private Duration duration(String value) {
        return Durations.parse(value)
                .or(() -> Durations.parse(value + "ms"))
                .orElseThrow(() -> Problem.INVALID_SETTING
                        .with(this, "'" + value + "' is not a duration of up to a year")
                        .hint("Write one such as '500ms', '30s' or '5min'."));
    }
}
