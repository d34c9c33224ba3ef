package org.agoradb.core.schema;

import java.util.Set;
import org.agoradb.core.access.Access;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Operator;

/**
 * A named query, kept as its bound plan, so that renaming what it reads does not break it.
 *
 * @param dependencies the tables and views that it names
 */
public record ViewDefinition(
        TableId id, long version, QualifiedName name, Operator plan, Set<TableId> dependencies, Access access)
        implements Relation {
    public ViewDefinition with(Access other) {
        return new ViewDefinition(id, version, name, plan, dependencies, other);
    }
}
