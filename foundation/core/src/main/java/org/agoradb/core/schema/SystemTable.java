package org.agoradb.core.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.type.SqlType;
import java.util.function.Supplier;

/** A table that shows the federation's own state. The home site fills it while it plans. */
public record SystemTable(
        QualifiedName name, List<String> columnNames, List<SqlType> columnTypes, Supplier<List<List<@Nullable Object>>> rows)
        implements Relation {}
