package org.agoradb.core.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
public final class Spelling {
    private static final int LONGEST_COMPARED = 128;

    private Spelling() {}

    /** A hint that names the nearest candidate, or the empty string when none is near. */
    public static String suggestion(String typed, Collection<String> candidates) {
        if (typed.length() > LONGEST_COMPARED) {
            return "";
        }
        int tolerance = Math.max(1, typed.length() / 2);
        return candidates.stream()
                .sorted()
                .min(Comparator.comparingInt(candidate -> distance(typed, candidate)))
                .filter(nearest -> distance(typed, nearest) <= tolerance)
                .map(nearest -> "Did you mean \"" + nearest + "\"?")
                .orElse("");
    }

    /** Levenshtein's distance, blind to letter case. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replaced = diagonal + (from.regionMatches(true, i, to, j, 1) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[to.length()];
    }
}
