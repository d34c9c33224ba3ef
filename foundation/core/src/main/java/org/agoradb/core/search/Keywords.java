package org.agoradb.core.search;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;

/**
 * A search as people type it: {@code quiet "sea view" -hostel or cottage}. A text matches if it meets every wish of any one
 * of the {@code choices}.
 */
public record Keywords(Language language, List<List<Wish>> choices) {
    private static final int LONGEST_QUERY = 2000;
    private static final int LONGEST_SYNONYMS = 200_000;
    private static final Pattern PART = Pattern.compile("(-?)(?:[\"“]([^\"”]*)[\"”]?|([^\\s\"“]+))");

    private record Typed(String query, String language, String synonyms) {}

    /** The same search is asked of every row. */
    private static final LoadingCache<Typed, Keywords> PARSED = CacheBuilder.newBuilder()
            .maximumWeight(8L * LONGEST_SYNONYMS)
            .<Typed, Keywords>weigher((typed, parsed) -> LONGEST_QUERY + typed.synonyms.length())
            .build(CacheLoader.from(typed -> parse(typed.query, Language.named(typed.language), typed.synonyms)));

    /** Some runs of stems, of which the text must have one, or else none. */
    public record Wish(Set<List<String>> phrases, boolean wanted) {}

    /** {@code synonyms} has a group on each line, or between semicolons, with commas between its words or phrases. */
    public static Keywords of(String query, String language, String synonyms) {
        if (query.length() > LONGEST_QUERY || synonyms.length() > LONGEST_SYNONYMS) {
            throw Problem.PAST_LIMIT.with(
                    "a search has up to " + LONGEST_QUERY + " characters, and its synonyms up to " + LONGEST_SYNONYMS);
        }
        Language unused = Language.named(language);
        return PARSED.getUnchecked(new Typed(query, language, synonyms));
    }

    public boolean match(String text) {
        List<String> stems = language.stems(text);
        return choices.stream()
                .anyMatch(wishes -> wishes.stream()
                        .allMatch(wish -> wish.wanted
                                == wish.phrases.stream()
                                        .anyMatch(phrase -> Collections.indexOfSubList(stems, phrase) >= 0)));
    }

    private static Keywords parse(String query, Language language, String synonyms) {
        Thesaurus thesaurus = Thesaurus.parse(synonyms, language);
        List<List<Wish>> choices = new ArrayList<>();
        List<Wish> wishes = new ArrayList<>();
        List<String> words = new ArrayList<>();
        for (MatchResult part : PART.matcher(query).results().toList()) {
            String word = part.group(3);
            boolean wanted = part.group(1).isEmpty();
            boolean or = wanted && word != null && Ascii.equalsIgnoreCase(word, "or");
            List<String> stems = language.stems(word == null ? part.group(2) : word);
            if (wanted && word != null && !or) {
                words.addAll(stems);
                continue;
            }
            wishes.addAll(thesaurus.wishes(words));
            words.clear();
            if (or) {
                choices.add(wishes);
                wishes = new ArrayList<>();
            } else if (!stems.isEmpty()) {
                wishes.add(new Wish(thesaurus.equivalents(stems), wanted));
            }
        }
        wishes.addAll(thesaurus.wishes(words));
        choices.add(wishes);
        return new Keywords(
                language,
                choices.stream()
                        .filter(choice -> !choice.isEmpty())
                        .map(List::copyOf)
                        .toList());
    }

    /** Each phrase's groups. */
    private record Thesaurus(SetMultimap<List<String>, Set<List<String>>> groups, int longest) {
        static Thesaurus parse(String text, Language language) {
            SetMultimap<List<String>, Set<List<String>>> groups = HashMultimap.create();
            for (String line : Splitter.on(CharMatcher.anyOf(";\r\n")).split(text)) {
                Set<List<String>> group = Splitter.on(',')
                        .splitToStream(line)
                        .map(language::stems)
                        .filter(phrase -> !phrase.isEmpty())
                        .collect(ImmutableSet.toImmutableSet());
                group.forEach(phrase -> groups.put(phrase, group));
            }
            return new Thesaurus(
                    groups, groups.keySet().stream().mapToInt(List::size).max().orElse(1));
        }

        Set<List<String>> equivalents(List<String> phrase) {
            return Stream.concat(
                            Stream.of(List.copyOf(phrase)),
                            groups.get(phrase).stream().flatMap(Set::stream))
                    .collect(toSet());
        }

        /** Words in a row that make a known phrase count as that, the longest first. */
        List<Wish> wishes(List<String> words) {
            List<Wish> wishes = new ArrayList<>();
            for (int from = 0, length; from < words.size(); from += length) {
                length = Math.min(longest, words.size() - from);
                while (length > 1 && !groups.containsKey(words.subList(from, from + length))) {
                    length--;
                }
                wishes.add(new Wish(equivalents(words.subList(from, from + length)), true));
            }
            return wishes;
        }
    }
}
