package org.agoradb.catalog;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;

/** The cache as one try at planning reads it, with a note of what it looked for. A kept plan may go on reading it. */
final class Consultation implements Definitions {
    private final Directory directory;
    private final Set<Topic> sought = Collections.synchronizedSet(new LinkedHashSet<>());

    Consultation(Directory directory) {
        this.directory = directory;
    }

    /** What it looked up by name or by id. */
    Set<Topic> named() {
        return sought(topic -> !topic.isWide());
    }

    Set<Topic> sought(Predicate<Topic> wanted) {
        return List.copyOf(sought).stream().filter(wanted).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    @Override
    public long version() {
        return directory.version();
    }

    @Override
    public boolean hasSchema(String schema) {
        sought.add(Topic.authority(schema));
        return directory.hasSchema(schema);
    }

    @Override
    public Optional<Relation> relation(QualifiedName name) {
        note(name);
        return directory.relation(name);
    }

    @Override
    public Optional<TableDefinition> indexed(QualifiedName index) {
        note(index);
        return directory.indexed(index);
    }

    @Override
    public Optional<TableDefinition> table(TableId id) {
        directory.find(id).ifPresentOrElse(found -> note(found.name()), () -> sought.add(Topic.id(id)));
        return directory.table(id);
    }

    @Override
    public List<Relation> relations(String schema) {
        sought.add(Topic.authority(schema));
        sought.add(Topic.schema(schema));
        return directory.relations(schema);
    }

    @Override
    public List<ViewDefinition> dependents(TableId id) {
        sought.add(Topic.reads(id));
        return directory.dependents(id);
    }

    private void note(QualifiedName name) {
        sought.add(Topic.authority(name.schema()));
        sought.add(Topic.name(name));
    }
}
