package org.agoradb.cli.shell;

import com.google.common.primitives.Ints;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Shows an error with the line of the statement where it is, and a caret under the place. */
final class Caret {
    /** As the driver ends a message. The column counts UTF-16 units. */
    private static final Pattern PLACE = Pattern.compile(" \\(line (\\d{1,9}), column (\\d{1,9})\\)(?=\nHint: |$)");

    private static final int BEFORE = 50;
    private static final int AFTER = 20;

    private Caret() {}

    static String describe(SQLException error, String sql) {
        String message = "ERROR " + error.getSQLState() + ": " + error.getMessage();
        Matcher place = PLACE.matcher(message);
        // Messages end up in logs.
        if (!place.find() || PrivateHistory.mayHoldPassword(sql)) {
            return message;
        }
        int number = Integer.parseInt(place.group(1));
        Optional<String> line = sql.lines().skip(Math.max(0, number - 1)).findFirst();
        if (line.isEmpty() || sql.startsWith("\\")) {
            return message;
        }
        int column = Ints.constrainToRange(
                Integer.parseInt(place.group(2)) - 1, 0, line.get().length());
        String before = line.get().substring(0, column);
        String after = line.get().substring(column);
        int surplus = before.codePointCount(0, column) - BEFORE;
        if (surplus > 0) {
            before = "…" + before.substring(before.offsetByCodePoints(0, surplus));
        }
        int room = AFTER - Math.min(0, surplus);
        if (after.codePointCount(0, after.length()) > room) {
            after = after.substring(0, after.offsetByCodePoints(0, room)) + "…";
        }
        String lead = "LINE " + number + ": " + shown(before);
        return message.substring(0, place.end()) + "\n" + lead + shown(after) + "\n" + " ".repeat(TextTable.width(lead))
                + "^" + message.substring(place.end());
    }

    private static String shown(String text) {
        return TextTable.visible(text.replace('\t', ' '));
    }
}
