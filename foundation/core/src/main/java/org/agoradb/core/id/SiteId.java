package org.agoradb.core.id;

/** A site's name, unique in its federation. */
public record SiteId(String name) implements Comparable<SiteId> {
    @Override
    public int compareTo(SiteId other) {
        return name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return name;
    }

    /** A lower-case letter, then up to 62 more, digits or underscores. */
    public static boolean isName(String text) {
        return text.matches("[a-z][a-z0-9_]{0,62}");
    }
}
