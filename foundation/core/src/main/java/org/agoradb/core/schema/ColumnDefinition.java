package org.agoradb.core.schema;

import java.util.Optional;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.type.SqlType;

/** A table's column. */
public record ColumnDefinition(
        int id,
        String name,
        SqlType type,
        boolean notNull,
        Optional<Expression> defaultValue,
        Optional<Identity> identity) {
    /** The n-th number that its table hands out, from 0, becomes {@code start + n * increment}. */
    public record Identity(boolean always, long start, long increment) {}

    public ColumnDefinition(int id, String name, SqlType type, boolean notNull) {
        this(id, name, type, notNull, Optional.empty(), Optional.empty());
    }

    public ColumnDefinition withName(String newName) {
        return new ColumnDefinition(id, newName, type, notNull, defaultValue, identity);
    }

    public ColumnDefinition withNotNull(boolean required) {
        return new ColumnDefinition(id, name, type, required, defaultValue, identity);
    }

    public ColumnDefinition withDefault(Optional<Expression> value) {
        return new ColumnDefinition(id, name, type, notNull, value, identity);
    }
}
