package org.agoradb.core.config;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** One table of a TOML file. It refuses unknown keys and values of the wrong type, naming the file and the line. */
public final class Section {
    private static final Pattern OPENING = Pattern.compile("[^=]*=\\s*(\"\"\"|'''|\"|')(?:\\r?\\n)?");
    private static final Pattern LINE_JOINS = Pattern.compile("(?:\\\\[ \\t]*\\r?\\n\\s*)*+");
    private static final Pattern ESCAPABLE = Pattern.compile("(?s)\\\\(?:u.{4}|U.{8}|x..|.)|\\r\\n|.");
    private static final Pattern LITERAL = Pattern.compile("(?s)\\r\\n|.");

    private final String file;
    private final String text;
    private final TomlTable table;
    private final TomlPosition start;

    private Section(String file, String text, TomlTable table, TomlPosition start, List<String> keys) {
        this.file = file;
        this.text = text;
        this.table = table;
        this.start = start;
        for (String key : table.keySet()) {
            if (!keys.contains(key)) {
                throw mistake(key, "unknown key '" + key + "'; the keys here are " + String.join(", ", keys));
            }
        }
    }

    /** The top of a file, which may hold only {@code keys}. */
    public static Section parse(String file, String text, String... keys) {
        String plain = text.replaceFirst("^\uFEFF", "");
        TomlParseResult toml = Toml.parse(plain);
        if (toml.hasErrors()) {
            TomlParseError first = toml.errors().get(0);
            throw mistake(file, first.position(), String.valueOf(first.getMessage()));
        }
        return new Section(file, plain, toml, TomlPosition.positionAt(1, 1), List.of(keys));
    }

    public Optional<Object> value(String key) {
        return Optional.ofNullable(table.get(List.of(key)));
    }

    public Optional<String> text(String key) {
        return typed(key, String.class, "text in quotes");
    }

    public String requiredText(String key) {
        return text(key).orElseThrow(() -> mistake(key, "'" + key + "' is missing"));
    }

    public Optional<Double> number(String key) {
        return typed(key, Number.class, "a number").map(Number::doubleValue);
    }

    public OptionalInt whole(String key, int least, int most) {
        Optional<Double> number = number(key);
        if (number.filter(value -> !(value >= least && value <= most && value == Math.rint(value)))
                .isPresent()) {
            throw mistake(key, "'" + key + "' must be a whole number from " + least + " to " + most);
        }
        return number.map(value -> OptionalInt.of(value.intValue())).orElse(OptionalInt.empty());
    }

    /** A list of sites' names. */
    public Optional<Set<SiteId>> sites(String key) {
        String expected = "a list of sites' names, such as [\"paris\", \"tokyo\"]";
        return typed(key, TomlArray.class, expected)
                .map(names -> names.toList().stream()
                        .map(name -> {
                            if (name instanceof String text && SiteId.isName(text)) {
                                return new SiteId(text);
                            }
                            throw mistake(key, "'" + key + "' must be " + expected);
                        })
                        .collect(Collectors.toUnmodifiableSet()));
    }

    /** Some sites, as {@link #sites} reads them. */
    public static String spelled(Set<SiteId> sites) {
        return sites.stream().sorted().map(site -> "\"" + site + "\"").collect(Collectors.joining(", ", "[", "]"));
    }

    /** The keys of the table {@code [key]}, where they are names of the user's choosing. */
    public List<String> keysOf(String key) {
        return typed(key, TomlTable.class, "a table, [" + key + "]")
                .map(inner -> List.copyOf(inner.keySet()))
                .orElse(List.of());
    }

    /** The table {@code [key]}, which may hold only {@code keys}. */
    public Optional<Section> section(String key, String... keys) {
        return typed(key, TomlTable.class, "a table, [" + key + "]")
                .map(inner -> new Section(file, text, inner, positionOf(key), List.of(keys)));
    }

    /** The tables {@code [[key]]}, in order, each of which may hold only {@code keys}. */
    public List<Section> sections(String key, String... keys) {
        String expected = "a list of tables, [[" + key + "]]";
        List<Section> sections = new ArrayList<>();
        typed(key, TomlArray.class, expected).ifPresent(array -> {
            for (int i = 0; i < array.size(); i++) {
                if (!(array.get(i) instanceof TomlTable inner)) {
                    throw mistake(key, "'" + key + "' must be " + expected);
                }
                sections.add(new Section(file, text, inner, array.inputPositionOf(i), List.of(keys)));
            }
        });
        return sections;
    }

    /** A list of texts, which is empty if the key is absent. */
    public List<String> texts(String key) {
        String expected = "a list of texts in quotes";
        List<Object> values =
                typed(key, TomlArray.class, expected).map(TomlArray::toList).orElse(List.of());
        if (!values.stream().allMatch(String.class::isInstance)) {
            throw mistake(key, "'" + key + "' must be " + expected);
        }
        return values.stream().map(String.class::cast).toList();
    }

    /** A table whose keys are of the user's choosing, in order of key. */
    public Map<String, Object> entries(String key) {
        return new TreeMap<>(typed(key, TomlTable.class, "a table, such as { name = 1 }")
                .map(TomlTable::toMap)
                .orElse(Map.of()));
    }

    /** An error at the key's line, or at this table's if the key is absent. */
    public AgoraException mistake(String key, String message) {
        return mistake(file, positionOf(key), message);
    }

    /** An error that follows so many characters of a key's text, which the file may spell with escapes or over several lines. */
    public AgoraException mistakeWithin(String key, int offset, String message) {
        TomlPosition position = positionOf(key);
        int lineStart = Splitter.on('\n')
                .splitToStream(text)
                .limit(position.line() - 1L)
                .mapToInt(line -> line.length() + 1)
                .sum();
        Matcher quote =
                OPENING.matcher(text).region(text.offsetByCodePoints(lineStart, position.column() - 1), text.length());
        if (!quote.lookingAt()) {
            return mistake(key, message);
        }
        boolean escapes = quote.group(1).startsWith("\"");
        int at = escapes ? past(LINE_JOINS, quote.end()) : quote.end();
        for (int i = 0; i < offset; i++) {
            at = escapes ? past(LINE_JOINS, past(ESCAPABLE, at)) : past(LITERAL, at);
        }
        int line = CharMatcher.is('\n').countIn(text.substring(0, at)) + 1;
        return mistake(
                file,
                TomlPosition.positionAt(line, text.codePointCount(text.lastIndexOf('\n', at - 1) + 1, at) + 1),
                message);
    }

    private int past(Pattern pattern, int from) {
        Matcher matcher = pattern.matcher(text).region(from, text.length());
        return matcher.lookingAt() ? matcher.end() : from;
    }

    private static AgoraException mistake(String file, TomlPosition position, String message) {
        return Problem.BAD_CONFIG.with(file + ":" + position.line(), message).at(position.line(), position.column());
    }

    private <T> Optional<T> typed(String key, Class<T> type, String expected) {
        Optional<Object> value = value(key);
        if (value.isPresent() && !type.isInstance(value.get())) {
            throw mistake(key, "'" + key + "' must be " + expected);
        }
        return value.map(type::cast);
    }

    private TomlPosition positionOf(String key) {
        return Objects.requireNonNullElse(table.inputPositionOf(List.of(key)), start);
    }
}
