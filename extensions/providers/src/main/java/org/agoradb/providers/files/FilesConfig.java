package org.agoradb.providers.files;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.collect.Maps;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.agoradb.core.config.Section;
import org.agoradb.providers.SourceConfig;
import org.agoradb.reading.DateOrder;
import org.agoradb.reading.DecimalMark;
import org.agoradb.reading.ReadOptions;
import org.agoradb.sitemanager.source.Source;
import org.jspecify.annotations.Nullable;

/**
 * A source of the kind {@code files}.
 *
 * @param scratch beneath which each source of the site has a folder for its copies
 * @param usual for the tables that have no section of their own
 */
public record FilesConfig(Path folder, Path scratch, ReadOptions usual, Map<String, ReadOptions> tables)
        implements SourceConfig.Opener {
    /** Named as the loader's flags are, so that its hints hold. */
    private static final List<String> OPTIONS = List.of(
            "format",
            "encoding",
            "separator",
            "no_quotes",
            "header_line",
            "no_header",
            "skip_first",
            "skip_last",
            "empty_rows",
            "null",
            "trim",
            "date_order",
            "decimal",
            "escape_formulas");

    public static final List<String> KEYS =
            Stream.concat(Stream.of("folder", "tables"), OPTIONS.stream()).toList();

    /** {@code site} is the site's folder. */
    public static FilesConfig parse(Section section, Path site) {
        Keys usual = new Keys(section, section);
        Path folder = usual.parsed("folder", site::resolve);
        if (folder == null || section.requiredText("folder").isBlank()) {
            throw section.mistake("folder", "'folder' is missing");
        }
        List<String> names = section.keysOf("tables");
        Map<String, ReadOptions> tables = section.section("tables", names.toArray(String[]::new))
                .<Map<String, ReadOptions>>map(all -> Maps.toMap(names, name -> parse(section, all, name)))
                .orElse(Map.of());
        return new FilesConfig(folder, site.resolve("data").resolve("reading"), usual.options(), tables);
    }

    private static ReadOptions parse(Section source, Section tables, String name) {
        if (!name.equals(name.toLowerCase(Locale.ROOT))) {
            throw tables.mistake(name, "a table's name is its file's in lower case, without the extension");
        }
        return new Keys(tables.section(name, OPTIONS.toArray(String[]::new)).orElseThrow(), source).options();
    }

    ReadOptions options(String table) {
        return tables.getOrDefault(table, usual);
    }

    @Override
    public Source open(String name) {
        return new FileSource(name, this);
    }

    /** A table's keys, and behind them its source's. */
    private record Keys(Section own, Section source) {
        ReadOptions options() {
            Integer headerLine = whole("header_line", 1, Integer.MAX_VALUE);
            if (headerLine != null && flag("no_header")) {
                throw own.mistake("header_line", "'header_line' cannot go with 'no_header'");
            }
            return new ReadOptions(
                    choice("format", ReadOptions.FileFormat.class),
                    Optional.ofNullable(parsed("encoding", ReadOptions::encodingOf))
                            .orElse(StandardCharsets.UTF_8),
                    parsed("separator", ReadOptions::separatorOf),
                    flag("no_quotes"),
                    headerLine,
                    flag("no_header"),
                    whole("skip_first", 0, ReadOptions.MOST_SKIPPED),
                    whole("skip_last", 0, ReadOptions.MOST_SKIPPED),
                    choice("empty_rows", ReadOptions.EmptyRows.class),
                    holder("null").value("null").orElse(null) instanceof String one
                            ? List.of(one)
                            : holder("null").texts("null"),
                    flag("trim"),
                    choice("date_order", DateOrder.class),
                    choice("decimal", DecimalMark.class),
                    false,
                    flag("escape_formulas"));
        }

        <T> @Nullable T parsed(String key, Function<String, T> parser) {
            try {
                return holder(key).text(key).map(parser).orElse(null);
            } catch (IllegalArgumentException e) {
                throw holder(key).mistake(key, String.valueOf(e.getMessage()));
            }
        }

        private <E extends Enum<E>> @Nullable E choice(String key, Class<E> type) {
            return parsed(
                    key,
                    word -> Enums.getIfPresent(type, Ascii.toUpperCase(word))
                            .toJavaUtil()
                            .orElseThrow(() -> new IllegalArgumentException("'" + key + "' must be one of "
                                    + Ascii.toLowerCase(Arrays.toString(type.getEnumConstants())))));
        }

        private @Nullable Integer whole(String key, int least, int most) {
            return holder(key).whole(key, least, most).stream()
                    .boxed()
                    .findFirst()
                    .orElse(null);
        }

        private boolean flag(String key) {
            if (holder(key).value(key).orElse(false) instanceof Boolean set) {
                return set;
            }
            throw holder(key).mistake(key, "'" + key + "' must be true or false");
        }

        private Section holder(String key) {
            return own.value(key).isPresent() ? own : source;
        }
    }
}
