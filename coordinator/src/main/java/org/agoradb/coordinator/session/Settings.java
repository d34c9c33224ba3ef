package org.agoradb.coordinator.session;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.coordinator.market.Terms;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Durations;
import org.agoradb.core.plan.Column;
import org.agoradb.core.type.SqlType;

/** A session's settings. Those that it was opened with are what {@code RESET} goes back to. */
final class Settings {
    private static final String ALL = "all";

    private record Wishes(
            Optional<Budget> budget,
            Terms.Protocol protocol,
            Terms.Selection selection,
            Duration staleness,
            double minCoverage,
            Optional<Duration> firstRowWithin) {
        Terms terms(String requester, String statement) {
            return new Terms(requester, statement, budget, protocol, selection, staleness, minCoverage, firstRowWithin);
        }
    }

    private final Map<Setting, String> values = new ConcurrentHashMap<>();
    private final Map<Setting, String> initial;

    /** The values as a purchase needs them, parsed once for each change. */
    private volatile Wishes parsed = parse();

    Settings(Map<String, String> openedWith) {
        openedWith.forEach(this::set);
        initial = Map.copyOf(values);
    }

    Terms terms(String requester, String statement) {
        return parsed.terms(requester, statement);
    }

    private Wishes parse() {
        return new Wishes(
                unlessNone(Setting.BUDGET).map(Budget::parse),
                Terms.Protocol.valueOf(Ascii.toUpperCase(get(Setting.PROTOCOL))),
                Terms.Selection.valueOf(Ascii.toUpperCase(get(Setting.SELECTION))),
                Durations.parse(get(Setting.MAX_STALENESS)).orElseThrow(),
                Double.parseDouble(get(Setting.MIN_COVERAGE)),
                unlessNone(Setting.FIRST_ROW_WITHIN).flatMap(Durations::parse));
    }

    boolean plansByMarket() {
        return get(Setting.PLANNING).equals("market");
    }

    Optional<Duration> timeout() {
        return unlessNone(Setting.STATEMENT_TIMEOUT).flatMap(Durations::parse);
    }

    String schema() {
        return get(Setting.SCHEMA);
    }

    /** Those that are no longer what the session was opened with. */
    Map<String, String> changed() {
        Map<String, String> changed = new HashMap<>();
        values.forEach((setting, value) -> {
            if (!value.equals(initial.getOrDefault(setting, setting.initial()))) {
                changed.put(setting.toString(), value);
            }
        });
        return changed;
    }

    void set(String name, String value) {
        Setting setting = Setting.named(name);
        values.put(setting, setting.checked(value));
        parsed = parse();
    }

    void reset(String name) {
        for (Setting setting : name.equals(ALL) ? List.of(Setting.values()) : List.of(Setting.named(name))) {
            values.put(setting, initial.getOrDefault(setting, setting.initial()));
        }
        parsed = parse();
    }

    Result show(String name) {
        if (name.equals(ALL)) {
            return Result.Table.of(
                    List.of(new Column(1, "name", SqlType.TEXT), new Column(2, "setting", SqlType.TEXT)),
                    Arrays.stream(Setting.values())
                            .map(setting -> Result.row(setting.toString(), get(setting)))
                            .toList());
        }
        return Result.Table.of(
                List.of(new Column(1, name, SqlType.TEXT)), List.of(Result.row(get(Setting.named(name)))));
    }

    private String get(Setting setting) {
        return values.getOrDefault(setting, setting.initial());
    }

    private Optional<String> unlessNone(Setting setting) {
        return Optional.of(get(setting)).filter(value -> !value.equals(Setting.NONE));
    }
}
