package org.agoradb.coordinator.system;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.access.Rights;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;

/** The catalog's definitions with the schemas {@code agora} and {@code information_schema} laid over them, as one user sees them at one site. */
public record SystemSchema(
        Definitions catalog, List<SystemTable> tables, Rights rights, Map<String, Set<SiteId>> trustClasses)
        implements Definitions {
    static final String NAME = "agora";
    static final String STANDARD = "information_schema";
    static final List<String> NAMES = List.of(NAME, STANDARD);

    @Override
    public long version() {
        return catalog.version();
    }

    @Override
    public boolean hasSchema(String schema) {
        return NAMES.contains(schema) || catalog.hasSchema(schema);
    }

    @Override
    public Optional<Relation> relation(QualifiedName name) {
        return NAMES.contains(name.schema())
                ? relations(name.schema()).stream()
                        .filter(table -> table.name().equals(name))
                        .findFirst()
                : catalog.relation(name);
    }

    @Override
    public List<Relation> relations(String schema) {
        if (!NAMES.contains(schema)) {
            return catalog.relations(schema);
        }
        List<SystemTable> own = tables.stream()
                .filter(table -> table.name().schema().equals(schema))
                .toList();
        return List.copyOf(rights.superuser() ? own : new Privacy(rights.user(), own).screened());
    }

    @Override
    public Optional<TableDefinition> table(TableId id) {
        return catalog.table(id);
    }

    @Override
    public List<ViewDefinition> dependents(TableId id) {
        return catalog.dependents(id);
    }

    @Override
    public Optional<TableDefinition> indexed(QualifiedName index) {
        return index.schema().equals(NAME) ? Optional.empty() : catalog.indexed(index);
    }
}
