package org.agoradb.core.plan;

import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** A column of a plan. Its id is its identity; its name is for people. */
public record Column(int id, String name, SqlType type) implements Expression {
    @Override
    public Expression map(Mapping mapping) {
        return mapping.column(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Column column && column.id == id;
    }

    @Override
    public int hashCode() {
        return id;
    }
}
