package org.agoradb.core.schema;

import java.util.List;
import java.util.function.Supplier;
import org.agoradb.core.access.Access;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** A table that shows the federation's own state. The home site fills it while it plans. */
public record SystemTable(
        QualifiedName name,
        List<String> columnNames,
        List<SqlType> columnTypes,
        Supplier<List<List<@Nullable Object>>> rows)
        implements Relation {
    @Override
    public Access access() {
        return Access.UNOWNED;
    }
}
