package org.agoradb.core.id;

/** A site's name, unique in its federation. */
public record SiteId(String name) implements Comparable<SiteId> {
    /** Begins the name under which a site does its own chores. No user can have such a name. */
    public static final String CHORES = "site:";

    public String asRequester() {
        return CHORES + name;
    }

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
