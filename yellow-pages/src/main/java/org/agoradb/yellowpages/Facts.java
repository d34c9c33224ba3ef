package org.agoradb.yellowpages;

import com.google.common.hash.Hashing;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;

/** An advertisement taken apart into the properties that rules test. */
record Facts(Set<Condition.Is> texts, Map<String, Double> numbers) {
    static final String KIND = "kind";
    static final String SITE = "site";
    static final String NAME = "name";
    static final String THEME = "theme";
    static final String PRICE = "price";

    /** From 0 to 1, by the hash of the site's name. Cycles and sales have it, so that a range selects a fair sample. */
    static final String POSITION = "position";

    static final Set<String> TEXTS = Set.of(KIND, SITE, NAME, THEME);
    static final Set<String> NUMBERS = Set.of(PRICE, POSITION);

    static Facts of(SiteId site, Advertisement advertisement) {
        Set<Condition.Is> texts = new LinkedHashSet<>();
        Map<String, Double> numbers = new HashMap<>();
        texts.add(new Condition.Is(KIND, word(advertisement.getKind())));
        texts.add(new Condition.Is(SITE, site.name()));
        texts.add(new Condition.Is(NAME, advertisement.getName()));
        advertisement.getThemesList().forEach(theme -> texts.add(new Condition.Is(THEME, theme)));
        for (Advertisement.Attribute attribute : advertisement.getAttributesList()) {
            if (isReserved(attribute.getName())) {
                continue;
            }
            if (attribute.hasText()) {
                texts.add(new Condition.Is(attribute.getName(), attribute.getText()));
            } else if (Double.isFinite(attribute.getNumber())) {
                numbers.put(attribute.getName(), attribute.getNumber() + 0.0);
            }
        }
        if (advertisement.hasPriceMicros()) {
            numbers.put(PRICE, advertisement.getPriceMicros() / 1e6);
        }
        if (advertisement.getKind() == Advertisement.Kind.CYCLES
                || advertisement.getKind() == Advertisement.Kind.SALE) {
            numbers.put(POSITION, position(site));
        }
        return new Facts(texts, numbers);
    }

    static boolean isReserved(String property) {
        return TEXTS.contains(property) || NUMBERS.contains(property);
    }

    static String word(Advertisement.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    static double position(SiteId site) {
        return Math.scalb(
                (double) (Hashing.murmur3_128().hashUnencodedChars(site.name()).asLong() >>> 11), -53);
    }

    boolean meet(Condition condition) {
        if (condition instanceof Condition.Within range) {
            Double number = numbers.get(range.property());
            return number != null && range.contains(number);
        }
        return texts.contains((Condition.Is) condition);
    }
}
