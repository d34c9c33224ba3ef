package org.agoradb.core.access;

import java.util.Comparator;

/** One privilege of one role on a schema, a table or, by its id, a column. */
public record Grant(String grantee, Privilege privilege, int column) implements Comparable<Grant> {
    /** The role to which every user belongs. */
    public static final String PUBLIC = "public";

    /** In place of a column: all of them, and those yet to be added. */
    public static final int WHOLE = 0;

    private static final Comparator<Grant> ORDER =
            Comparator.comparing(Grant::grantee).thenComparing(Grant::privilege).thenComparing(Grant::column);

    @Override
    public int compareTo(Grant other) {
        return ORDER.compare(this, other);
    }
}
