package org.agoradb.core.schema;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.search.Language;

/**
 * An index or key over columns, by id. A unique one contains the fragment column; rows with a NULL in it never clash.
 *
 * @param language present for a text index, which is plain, and finds rows by their words and not by key
 */
public record IndexDefinition(int id, String name, Kind kind, List<Integer> columns, Optional<Language> language) {
    public IndexDefinition(int id, String name, Kind kind, List<Integer> columns) {
        this(id, name, kind, columns, Optional.empty());
    }

    public enum Kind {
        PRIMARY,
        UNIQUE,
        PLAIN
    }

    public boolean isUnique() {
        return kind != Kind.PLAIN;
    }
}
