package org.agoradb.core.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** One table of a TOML file. It refuses unknown keys and values of the wrong type, naming the file and the line. */
public final class Section {
    private final String file;
    private final TomlTable table;
    private final int line;

    private Section(String file, TomlTable table, int line, List<String> keys) {
        this.file = file;
        this.table = table;
        this.line = line;
        for (String key : table.keySet()) {
            if (!keys.contains(key)) {
                throw mistake(key, "unknown key '" + key + "'; the keys here are " + String.join(", ", keys));
            }
        }
    }

    /** The top of a file, which may hold only {@code keys}. */
    public static Section parse(String file, String text, String... keys) {
        TomlParseResult toml = Toml.parse(text.replaceFirst("^\uFEFF", ""));
        if (toml.hasErrors()) {
            TomlParseError first = toml.errors().get(0);
            throw Problem.BAD_CONFIG.with(file + ":" + first.position().line(), String.valueOf(first.getMessage()));
        }
        return new Section(file, toml, 1, List.of(keys));
    }

    public Optional<Object> value(String key) {
        return Optional.ofNullable(table.get(key));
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

    /** The table {@code [key]}, which may hold only {@code keys}. */
    public Optional<Section> section(String key, String... keys) {
        return typed(key, TomlTable.class, "a table, [" + key + "]")
                .map(inner -> new Section(file, inner, lineOf(key), List.of(keys)));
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
                sections.add(new Section(file, inner, array.inputPositionOf(i).line(), List.of(keys)));
            }
        });
        return sections;
    }

    /** An error at the key's line, or at this table's if the key is absent. */
    public AgoraException mistake(String key, String message) {
        return Problem.BAD_CONFIG.with(file + ":" + lineOf(key), message);
    }

    private <T> Optional<T> typed(String key, Class<T> type, String expected) {
        Optional<Object> value = value(key);
        if (value.isPresent() && !type.isInstance(value.get())) {
            throw mistake(key, "'" + key + "' must be " + expected);
        }
        return value.map(type::cast);
    }

    private int lineOf(String key) {
        TomlPosition position = table.inputPositionOf(List.of(key));
        return position == null ? line : position.line();
    }
}
