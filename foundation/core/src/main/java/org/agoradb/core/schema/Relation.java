package org.agoradb.core.schema;

import org.agoradb.core.access.Access;
import org.agoradb.core.id.QualifiedName;

/** Something that a query can name in {@code FROM}. */
public sealed interface Relation permits TableDefinition, ViewDefinition, SystemTable {
    QualifiedName name();

    Access access();
}
