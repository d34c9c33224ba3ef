package org.agoradb.core.schema;

import org.agoradb.core.plan.Operator;
import org.agoradb.core.id.QualifiedName;
import java.util.Set;
import org.agoradb.core.id.TableId;

/**
 * A named query, kept as its bound plan, so that renaming what it reads does not break it.
 *
 * @param dependencies the tables and views that it names
 */
public record ViewDefinition(TableId id, long version, QualifiedName name, Operator plan, Set<TableId> dependencies)
        implements Relation {}
