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
}
