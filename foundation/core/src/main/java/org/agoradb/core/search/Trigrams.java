package org.agoradb.core.search;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;

/** How alike two texts are spelled, by the runs of three characters that their words have, as PostgreSQL's pg_trgm counts. */
public final class Trigrams {
    private static final int LONGEST_SOUGHT = 2000;
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");

    private Trigrams() {}

    public static Set<String> of(String text) {
        return byWord(text).stream().flatMap(Set::stream).collect(toSet());
    }

    /** The share of all their trigrams that both have. */
    public static double similarity(String one, String other) {
        Set<String> ones = of(one);
        Set<String> others = of(other);
        return share(Sets.intersection(ones, others).size(), ones.size(), others.size());
    }

    /** The greatest similarity of a text to any run of whole words in another. */
    public static double within(String sought, String text) {
        if (sought.length() > LONGEST_SOUGHT) {
            throw Problem.PAST_LIMIT.with("the text that is sought has up to " + LONGEST_SOUGHT + " characters");
        }
        Set<String> wanted = of(sought);
        List<Set<String>> words = byWord(text);
        double best = 0;
        for (int first = 0; first < words.size(); first++) {
            Set<String> run = new HashSet<>();
            int shared = 0;
            // A run gains nothing from a first word with none in common, and no longer one can pass this bound.
            for (int last = first;
                    last < Math.min(words.size(), first + wanted.size())
                            && (last == first
                                    || (shared > 0
                                            && share(wanted.size(), wanted.size(), wanted.size() + run.size() - shared)
                                                    > best));
                    last++) {
                for (String trigram : words.get(last)) {
                    shared += run.add(trigram) && wanted.contains(trigram) ? 1 : 0;
                }
                best = Math.max(best, share(shared, wanted.size(), run.size()));
            }
        }
        return best;
    }

    private static double share(int shared, int ones, int others) {
        return shared == 0 ? 0 : (double) shared / (ones + others - shared);
    }

    /** A word has two blanks before it and one after, so that its start counts most. */
    private static List<Set<String>> byWord(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(word -> ("  " + word.group() + " ").codePoints().toArray())
                .map(word -> IntStream.range(0, word.length - 2)
                        .mapToObj(at -> new String(word, at, 3))
                        .collect(toSet()))
                .toList();
    }
}
