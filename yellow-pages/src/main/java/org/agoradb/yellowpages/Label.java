package org.agoradb.yellowpages;

import java.util.List;
import java.util.Optional;
import org.agoradb.proto.Advertisement;

/**
 * Themes and attributes that a site's owner adds to its advertisements.
 *
 * @param of a schema, or a table with its schema; empty for all that the site advertises
 */
public record Label(Optional<String> of, List<String> themes, List<Advertisement.Attribute> attributes) {
    void applyTo(Advertisement.Builder advertisement) {
        String name = advertisement.getName();
        if (of.isEmpty()
                || (advertisement.getKind() == Advertisement.Kind.DATA
                        && (name.equals(of.get()) || name.startsWith(of.get() + ".")))) {
            themes.stream()
                    .filter(theme -> !advertisement.getThemesList().contains(theme))
                    .forEach(advertisement::addThemes);
            advertisement.addAllAttributes(attributes);
        }
    }
}
