package org.agoradb.coordinator.session;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Durations;
import org.agoradb.core.plan.Column;
import org.agoradb.core.type.SqlType;

/** A session's settings. Those that it was opened with are what {@code RESET} goes back to. */
final class Settings {
    private static final String BUDGET = "budget";
    private static final String SCHEMA = "schema";
    private static final String TIMEOUT = "statement_timeout";
    private static final String NONE = "none";
    private static final String ALL = "all";
    private static final Map<String, String> DEFAULTS = Map.of(BUDGET, NONE, SCHEMA, "public", TIMEOUT, NONE);

    private final Map<String, String> values = new ConcurrentSkipListMap<>(DEFAULTS);
    private final Map<String, String> initial;

    Settings(Map<String, String> openedWith) {
        openedWith.forEach(this::set);
        initial = Map.copyOf(values);
    }

    Optional<Budget> budget() {
        return unlessNone(BUDGET).map(Budget::parse);
    }

    Optional<Duration> timeout() {
        return unlessNone(TIMEOUT).flatMap(Durations::parse);
    }

    String schema() {
        return requireNonNull(values.get(SCHEMA));
    }

    void set(String name, String value) {
        String key = known(name);
        boolean none = Ascii.equalsIgnoreCase(value.strip(), NONE);
        values.put(
                key,
                switch (key) {
                    case BUDGET -> none ? NONE : Budget.parse(value).toString();
                    case TIMEOUT -> none ? NONE : timeout(value.strip());
                    default -> value;
                });
    }

    void reset(String name) {
        if (name.equals(ALL)) {
            values.putAll(initial);
        } else {
            values.put(known(name), requireNonNull(initial.get(known(name))));
        }
    }

    Result show(String name) {
        if (name.equals(ALL)) {
            return Result.Table.of(
                    List.of(new Column(1, "name", SqlType.TEXT), new Column(2, "setting", SqlType.TEXT)),
                    values.entrySet().stream()
                            .map(entry -> Result.row(entry.getKey(), entry.getValue()))
                            .toList());
        }
        return Result.Table.of(
                List.of(new Column(1, name, SqlType.TEXT)), List.of(Result.row(values.get(known(name)))));
    }

    private Optional<String> unlessNone(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.equals(NONE));
    }

    /** As in PostgreSQL, a bare number is milliseconds and zero is no limit. */
    private static String timeout(String value) {
        Duration limit = Durations.parse(value)
                .or(() -> Durations.parse(value + "ms"))
                .orElseThrow(() -> Problem.INVALID_SETTING
                        .with(TIMEOUT, "'" + value + "' is not a duration")
                        .hint("A timeout is 'none' or a duration such as '500ms', '30s' or '5min'."));
        return limit.isZero() ? NONE : Durations.format(limit);
    }

    private static String known(String name) {
        String key = name.equals("search_path") ? SCHEMA : name;
        if (!DEFAULTS.containsKey(key)) {
            throw Problem.NO_SUCH_OBJECT.with("setting", name).hint(Spelling.suggestion(name, DEFAULTS.keySet()));
        }
        return key;
    }
}
