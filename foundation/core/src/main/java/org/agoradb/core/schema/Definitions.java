package org.agoradb.core.schema;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.access.Rights;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;

/** The catalog as the optimizer reads it. */
public interface Definitions {
    /** Equal for two states of the catalog if a plan that was made for one is right for the other, and about as good. */
    long version();

    boolean hasSchema(String schema);

    Optional<Relation> relation(QualifiedName name);

    Optional<TableDefinition> table(TableId id);

    /** Everything in a schema, for finding an index's table and for suggesting names. */
    List<Relation> relations(String schema);

    /** The views that name this table or view, materialized ones too. */
    List<ViewDefinition> dependents(TableId id);

    /** Of whoever is reading. */
    default Rights rights() {
        return Rights.unlimited("");
    }

    /** The reading site's trust classes, each with that site among its members. */
    default Map<String, Set<SiteId>> trustClasses() {
        return Map.of();
    }

    /** The table that has an index of this name. */
    default Optional<TableDefinition> indexed(QualifiedName index) {
        return relations(index.schema()).stream()
                .filter(TableDefinition.class::isInstance)
                .map(TableDefinition.class::cast)
                .filter(table ->
                        table.indexes().stream().anyMatch(each -> each.name().equals(index.name())))
                .findFirst();
    }
}
