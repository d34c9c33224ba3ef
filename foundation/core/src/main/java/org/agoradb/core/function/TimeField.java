package org.agoradb.core.function;

import java.util.List;
import java.util.Locale;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;

/** The parts of a time that {@code extract} and {@code date_trunc} name. */
public enum TimeField {
    MICROSECOND("us", "usec"),
    MILLISECOND("ms", "msec"),
    SECOND("s", "sec"),
    MINUTE("m", "min"),
    HOUR("h", "hr"),
    EPOCH,
    DAY("d"),
    DOW,
    ISODOW,
    DOY,
    WEEK("w"),
    MONTH("mon"),
    QUARTER("qtr"),
    YEAR("y", "yr"),
    ISOYEAR,
    DECADE,
    CENTURY("centuries"),
    MILLENNIUM("millennia"),
    JULIAN,
    TIMEZONE("timezone_hour", "timezone_minute");

    private final String spellings;

    TimeField(String... others) {
        spellings = "(?i)(" + String.join("|", name(), String.join("|", others)) + ")s?";
    }

    public static TimeField named(String name) {
        List<TimeField> all = List.of(values());
        return all.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> all.stream()
                        .filter(field -> !name.isEmpty() && name.matches(field.spellings))
                        .findFirst())
                .orElseThrow(() -> Problem.BAD_ARGUMENT
                        .with("unit \"" + name + "\" not recognized")
                        .hint(Spelling.suggestion(
                                name, all.stream().map(TimeField::toString).toList())));
    }

    boolean isOfClock() {
        return compareTo(EPOCH) <= 0;
    }

    /** Its length, if that is a number of months; else 0. */
    int months() {
        return switch (this) {
            case MONTH -> 1;
            case QUARTER -> 3;
            case YEAR -> 12;
            case DECADE -> 120;
            case CENTURY -> 1200;
            case MILLENNIUM -> 12_000;
            default -> 0;
        };
    }

    AgoraException unsupportedFor(String what) {
        return Problem.NOT_SUPPORTED.with("unit \"" + this + "\" for " + what);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
