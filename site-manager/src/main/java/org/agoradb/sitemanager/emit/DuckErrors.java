package org.agoradb.sitemanager.emit;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;

/** Turns DuckDB's errors, which are only text, into Agora's. Agora's own travel through DuckDB between two marks. */
public final class DuckErrors {
    private static final String OPEN = "<agora ";
    private static final String CLOSE = " agora>";
    private static final Pattern MARKED = Pattern.compile(OPEN + "([0-9A-Z]{5}) (.*?)" + CLOSE, Pattern.DOTALL);
    private static final Pattern KIND = Pattern.compile("([A-Z][\\w ]*?) Error: ([^\\n]*)", Pattern.CASE_INSENSITIVE);

    private DuckErrors() {}

    static String marked(String sqlState, String message) {
        return OPEN + sqlState + " " + message + CLOSE;
    }

    static String raise(AgoraException failure) {
        return raise(DuckSql.quoted(failure.sqlState()), DuckSql.quoted(failure.getMessage()));
    }

    /** SQL that fails with the SQLSTATE and the message that these expressions give. */
    static String raise(String sqlState, String message) {
        return "error('" + marked("' || " + sqlState + " || '", "' || " + message + " || '") + "')";
    }

    public static AgoraException translate(Exception failure) {
        String text = String.valueOf(failure.getMessage());
        // The statement that DuckDB quotes after its message may hold marks of its own.
        Matcher marked = MARKED.matcher(text.split("\\n\\nLINE ", -1)[0]);
        if (marked.find()) {
            return new AgoraException(marked.group(1), marked.group(2), "", 0, 0);
        }
        Matcher matcher = KIND.matcher(text);
        String kind = "";
        String message = "";
        for (int from = 0; matcher.find(from); from = matcher.start(2)) {
            kind = matcher.group(1);
            message = matcher.group(2);
        }
        return byCause(kind.toLowerCase(Locale.ROOT), message).orElseGet(() -> AgoraException.of(failure));
    }

    private static Optional<AgoraException> byCause(String kind, String message) {
        String words = message.toLowerCase(Locale.ROOT);
        if (words.contains("division by zero")) {
            return Optional.of(Problem.DIVISION_BY_ZERO.with());
        } else if (words.startsWith("java.lang.outofmemoryerror")) {
            return Optional.of(AgoraException.outOfMemory("the site has no room left for a function's values"));
        } else if (words.contains("more than one row returned")) {
            return Optional.of(Problem.TOO_MANY_ROWS.with());
        } else if (words.contains("logarithm")) {
            return Optional.of(Problem.BAD_LOGARITHM.with(message));
        } else if (words.contains("square root")) {
            return Optional.of(Problem.BAD_POWER.with(message));
        } else if (words.contains("max expression depth")) {
            return Optional.of(Problem.PAST_LIMIT.with("the statement is nested too deeply"));
        } else if (words.contains("like pattern") || words.contains("escape string")) {
            return Optional.of(Problem.BAD_PATTERN.with(message));
        } else if (words.matches(
                ".*\\b(date|timestamp|interval)\\b.*(range|overflow).*|.*overflow in (date|timestamp|interval).*")) {
            return Optional.of(Problem.DATETIME_OUT_OF_RANGE.with(message));
        } else if (kind.endsWith("out of range") || kind.endsWith("conversion")) {
            return Optional.of(Problem.OUT_OF_RANGE
                    .with("value")
                    .hint(message.replaceFirst(" when casting from source column.*", "")));
        } else if (kind.endsWith("invalid input")) {
            boolean pattern = words.matches(
                    "(missing|invalid (escape|character|perl|repetition)|unexpected|no argument|bad repetition|trailing).*");
            return Optional.of(pattern ? Problem.BAD_PATTERN.with(message) : Problem.BAD_ARGUMENT.with(message));
        } else if (kind.endsWith("not implemented")) {
            return Optional.of(Problem.NOT_SUPPORTED.with("this query (" + message + ")"));
        } else if (kind.endsWith("out of memory")) {
            return Optional.of(AgoraException.outOfMemory(message));
        } else if (kind.endsWith("interrupt")) {
            return Optional.of(Problem.CANCELLED.with("user request"));
        }
        return Optional.empty();
    }
}
