package org.agoradb.providers;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agoradb.core.config.Section;
import org.agoradb.core.market.Durations;
import org.agoradb.providers.files.FilesConfig;
import org.agoradb.providers.http.HttpConfig;
import org.agoradb.providers.sql.JdbcConfig;
import org.agoradb.sitemanager.source.Source;

/**
 * One section {@code [sources.NAME]}. Equal configs open the same source.
 *
 * @param trust the class of this site's to which all its tables are restricted
 */
public record SourceConfig(String kind, Optional<String> trust, Opener opener) {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,62}");

    /** The keys of one kind, as a value. */
    public interface Opener {
        /** It reaches nothing yet, so that a site starts with its sources down. */
        Source open(String name);
    }

    /** {@code parser} takes the section and the site's folder. */
    private record Kind(List<String> keys, BiFunction<Section, Path, Opener> parser) {}

    private static final Map<String, Kind> KINDS = Map.of(
            "files",
            new Kind(FilesConfig.KEYS, FilesConfig::parse),
            "jdbc",
            new Kind(JdbcConfig.KEYS, (section, folder) -> JdbcConfig.parse(section)),
            "http",
            new Kind(HttpConfig.KEYS, (section, folder) -> HttpConfig.parse(section)));

    public static Map<String, SourceConfig> parse(Section top, Path folder) {
        List<String> names = top.keysOf("sources");
        return top.section("sources", names.toArray(String[]::new))
                .<Map<String, SourceConfig>>map(all -> Maps.toMap(names, name -> parse(top, all, name, folder)))
                .orElse(Map.of());
    }

    private static SourceConfig parse(Section top, Section all, String name, Path folder) {
        if (!NAME.matcher(name).matches()) {
            throw all.mistake(
                    name,
                    "'" + name + "' is not a source's name: a lower-case letter, then up to 62 more, digits or _");
        }
        Section unchecked =
                all.section(name, all.keysOf(name).toArray(String[]::new)).orElseThrow();
        String word = Ascii.toLowerCase(unchecked.requiredText("kind"));
        Kind kind = KINDS.get(word);
        if (kind == null) {
            throw unchecked.mistake(
                    "kind", "'kind' must be one of " + String.join(", ", new TreeSet<>(KINDS.keySet())));
        }
        Section section = all.section(
                        name,
                        Stream.concat(Stream.of("kind", "trust"), kind.keys.stream())
                                .toArray(String[]::new))
                .orElseThrow();
        Optional<String> trust = section.text("trust");
        if (trust.isPresent() && !top.keysOf("trust").contains(trust.get())) {
            throw section.mistake("trust", "the section [trust] has no class '" + trust.get() + "'");
        }
        return new SourceConfig(word, trust, kind.parser.apply(section, folder));
    }

    /** For a kind's key {@code timeout}. */
    public static Duration timeout(Section section, Duration usual) {
        return section.text("timeout")
                .map(text -> Durations.parse(text)
                        .filter(time -> time.toMillis() >= 1 && time.toDays() < 1)
                        .orElseThrow(() -> section.mistake(
                                "timeout", "'" + text + "' is not a duration under a day, such as 30s")))
                .orElse(usual);
    }
}
