package org.agoradb.core.schema;

import java.util.List;

/** An index or key over columns, by id. A unique one contains the fragment column; rows with a NULL in it never clash. */
public record IndexDefinition(int id, String name, Kind kind, List<Integer> columns) {
    public enum Kind {
        PRIMARY,
        UNIQUE,
        PLAIN
    }

    public boolean isUnique() {
        return kind != Kind.PLAIN;
    }
}
