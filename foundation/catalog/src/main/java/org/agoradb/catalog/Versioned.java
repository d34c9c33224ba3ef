package org.agoradb.catalog;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.RelationSpec;

/** One version of a table, view or function, as a value and as it is stored and sent. */
record Versioned(Relation relation, RelationSpec spec) {
    static Versioned of(Relation relation) {
        return new Versioned(relation, SchemaCodec.encode(relation));
    }

    static Versioned of(RelationSpec spec) {
        return new Versioned(SchemaCodec.decode(spec), spec);
    }

    TableId id() {
        if (relation instanceof FunctionDefinition function) {
            return function.routine().id();
        }
        return relation instanceof TableDefinition table ? table.id() : ((ViewDefinition) relation).id();
    }

    long version() {
        return spec.getVersion();
    }

    QualifiedName name() {
        return relation.name();
    }

    Versioned withVersion(long version) {
        return of(spec.toBuilder().setVersion(version).build());
    }

    Optional<TableDefinition> table() {
        return relation instanceof TableDefinition table ? Optional.of(table) : Optional.empty();
    }

    /** The tables and views that it names. */
    Set<TableId> dependencies() {
        return view().map(ViewDefinition::dependencies).orElse(Set.of());
    }

    /** Itself, if it is a view, materialized or not. */
    Optional<ViewDefinition> view() {
        return relation instanceof ViewDefinition view ? Optional.of(view) : table().flatMap(TableDefinition::asView);
    }

    /** The names that it takes in its schema: its own, and those of its indexes. */
    List<QualifiedName> names() {
        Stream<QualifiedName> indexes = table().stream()
                .flatMap(table -> table.indexes().stream())
                .map(index -> new QualifiedName(name().schema(), index.name()));
        return Stream.concat(Stream.of(name()), indexes).toList();
    }

    Stream<SiteId> holders() {
        return fragments().flatMap(fragment -> fragment.holders().stream());
    }

    /** With whatever is newer in another version's placement. */
    Versioned placedAlsoBy(Versioned other) {
        return table().map(table ->
                        table.with(table.placement().updated(other.fragments().toList())))
                .filter(table ->
                        !table.placement().fragments().equals(fragments().toList()))
                .map(Versioned::of)
                .orElse(this);
    }

    List<FragmentId> fragmentsAt(SiteId site) {
        return fragments()
                .filter(fragment -> fragment.holders().contains(site))
                .map(fragment -> new FragmentId(id(), fragment.number()))
                .toList();
    }

    Stream<Fragment> fragments() {
        return table().stream().flatMap(table -> table.placement().fragments().stream());
    }
}
