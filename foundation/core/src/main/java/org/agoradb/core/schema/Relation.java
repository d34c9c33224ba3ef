package org.agoradb.core.schema;

import org.agoradb.core.access.Access;
import org.agoradb.core.id.QualifiedName;

/** Something that a query can name: in {@code FROM}, or as a function. */
public sealed interface Relation permits TableDefinition, ViewDefinition, SystemTable, FunctionDefinition {
    QualifiedName name();

    Access access();
}
