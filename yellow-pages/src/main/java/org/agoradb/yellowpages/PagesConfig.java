package org.agoradb.yellowpages;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.agoradb.core.config.Formula;
import org.agoradb.core.config.Section;
import org.agoradb.core.error.AgoraException;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Listing;

/**
 * The section {@code [yellow_pages]} of {@code site.toml}.
 *
 * @param smallUpTo the most sites that all know each other
 * @param neighbours about how many sites' cycles an ordinary site of a larger federation keeps track of
 */
public record PagesConfig(Listing.Role role, int smallUpTo, int neighbours, List<Rule> rules, List<Label> labels) {
    public static final PagesConfig USUAL = new PagesConfig(Listing.Role.IF_CHOSEN, 32, 16, List.of(), List.of());

    private static final int MOST_SITES = 1000;
    private static final int MOST_RULES = 256;
    private static final int MOST_IN_LABEL = 32;
    private static final int LONGEST_TEXT = 200;
    private static final Pattern ATTRIBUTE = Pattern.compile("[a-z][a-z0-9_]{0,62}");

    /** Agora sets these itself. */
    private static final Set<String> TAKEN = Set.of(
            "schema",
            "authority",
            "id",
            "reads",
            "version",
            "epoch",
            "rows",
            "cores",
            "terms",
            "tasks",
            "tasks_used",
            "until",
            Attributes.BUYER,
            Attributes.HELD_BY);

    public static PagesConfig in(Section top) {
        return top.section("yellow_pages", "backbone", "small_up_to", "neighbours", "subscribe", "label")
                .map(pages -> new PagesConfig(
                        role(pages),
                        pages.whole("small_up_to", 1, MOST_SITES).orElse(USUAL.smallUpTo),
                        pages.whole("neighbours", 1, MOST_SITES).orElse(USUAL.neighbours),
                        texts(pages, "subscribe", MOST_RULES).stream()
                                .map(new RuleParser(why -> pages.mistake("subscribe", why))::parse)
                                .toList(),
                        pages.sections("label", "of", "themes", "attributes").stream()
                                .map(PagesConfig::label)
                                .toList()))
                .orElse(USUAL);
    }

    private static Listing.Role role(Section pages) {
        Optional<Object> backbone = pages.value("backbone");
        if (backbone.isEmpty()) {
            return USUAL.role;
        } else if (backbone.get() instanceof Boolean serves) {
            return serves ? Listing.Role.ALWAYS : Listing.Role.NEVER;
        }
        throw pages.mistake("backbone", "'backbone' must be true or false");
    }

    private static Label label(Section label) {
        List<String> themes = texts(label, "themes", MOST_IN_LABEL);
        if (themes.stream()
                .anyMatch(theme -> theme.isBlank() || theme.contains(",") || theme.length() > LONGEST_TEXT)) {
            throw label.mistake("themes", "a theme has 1 to " + LONGEST_TEXT + " characters, and no comma");
        }
        Map<String, Object> attributes = label.entries("attributes");
        if (attributes.size() > MOST_IN_LABEL) {
            throw label.mistake("attributes", "a label can have " + MOST_IN_LABEL + " attributes");
        }
        return new Label(
                label.text("of").map(Formula::composed),
                themes.stream().map(Formula::composed).toList(),
                attributes.entrySet().stream()
                        .map(entry ->
                                attribute(entry.getKey(), entry.getValue(), why -> label.mistake("attributes", why)))
                        .toList());
    }

    private static Advertisement.Attribute attribute(
            String name, Object value, Function<String, AgoraException> mistake) {
        if (!ATTRIBUTE.matcher(name).matches()) {
            throw mistake.apply(
                    "'" + name + "' is not an attribute's name: a lower-case letter, then up to 62 more, digits or _");
        } else if (Facts.isReserved(name) || TAKEN.contains(name)) {
            throw mistake.apply("Agora sets '" + name + "' itself");
        } else if (value instanceof String text && text.length() <= LONGEST_TEXT) {
            return Attributes.of(name, Formula.composed(text));
        } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return Attributes.of(name, number.doubleValue());
        }
        throw mistake.apply("'" + name + "' must be a number, or text of up to " + LONGEST_TEXT + " characters");
    }

    private static List<String> texts(Section section, String key, int most) {
        List<String> texts = section.texts(key);
        if (texts.size() > most) {
            throw section.mistake(key, "'" + key + "' can list " + most);
        }
        return texts;
    }
}
