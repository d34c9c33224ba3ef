package org.agoradb.catalog;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Fencing;
import org.agoradb.proto.Takeover;
import org.agoradb.proto.Value;

/** Turns a definition statement into a revision, against one view of the catalog. */
final class Reviser {
    private final SiteId self;
    private final Directory directory;
    private final Map<TableId, Replacement> replacements = new LinkedHashMap<>();

    private Reviser(SiteId self, Directory directory) {
        this.self = self;
        this.directory = directory;
    }

    static Revision revise(Definition definition, SiteId self, Directory directory) {
        return new Reviser(self, directory).revise(definition);
    }

    /** Gives this site a schema with all that the directory has of it, and leaves its authority out. */
    static Revision takeover(String schema, long term, SiteId self, Directory directory) {
        List<Replacement> kept = directory.relations(schema).stream()
                .map(relation -> Replacement.of(relation, relation))
                .toList();
        Takeover takeover = Takeover.newBuilder()
                .setTerm(term)
                .addAllAdopted(kept.stream().map(each -> each.id().toString()).toList())
                .build();
        return new Revision(
                kept,
                Map.of(schema, self),
                List.of(schema),
                List.of(),
                Map.of(),
                new Reviser(self, directory)
                        .fencing(Set.of(schema))
                        .putTakeovers(schema, takeover)
                        .build());
    }

    /** Tells an authority of a relation that it took its schema over without. */
    static Revision adoption(Versioned stray, SiteId self, Directory directory) {
        Reviser reviser = new Reviser(self, directory);
        reviser.replace(stray.relation(), stray.relation(), Map.of());
        reviser.bumpDependencies(stray);
        return reviser.revision(List.of(), Map.of(), true);
    }

    private Revision revise(Definition definition) {
        List<String> droppedSchemas = List.of();
        Map<String, SiteId> moved = Map.of();
        if (definition instanceof Definition.CreateSchema create) {
            if (directory.hasSchema(create.name())) {
                throw Problem.STALE.with(create.name());
            }
            Fencing.Builder fencing = fencing(Set.of(create.name()));
            fencing.getClaimantsBuilder()
                    .addAllSites(directory.claimants(create.name()).stream()
                            .map(SiteId::name)
                            .toList());
            return new Revision(
                    List.of(),
                    Map.of(create.name(), self),
                    List.of(create.name()),
                    List.of(),
                    Map.of(),
                    fencing.build());
        } else if (definition instanceof Definition.MoveSchema move) {
            directory.relations(move.name()).forEach(relation -> replace(relation, relation, Map.of()));
            moved = Map.of(move.name(), move.to());
        } else if (definition instanceof Definition.CreateTable create) {
            add(Replacement.of(null, create.table()));
        } else if (definition instanceof Definition.CreateTables create) {
            create.tables().forEach(table -> add(Replacement.of(null, table)));
        } else if (definition instanceof Definition.AlterTable alter) {
            replace(alter.before(), alter.after(), Maps.transformValues(alter.fills(), ValueCodec::encode));
        } else if (definition instanceof Definition.Regrant regrant) {
            regrant.changes().forEach((before, after) -> replace(before, after, Map.of()));
        } else if (definition instanceof Definition.PutView put) {
            put.before()
                    .ifPresentOrElse(
                            before -> replace(before, put.after(), Map.of()),
                            () -> add(Replacement.of(null, put.after())));
        } else if (definition instanceof Definition.PutFunction put) {
            put.before()
                    .ifPresentOrElse(
                            before -> replace(before, put.after(), Map.of()),
                            () -> add(Replacement.of(null, put.after())));
        } else if (definition instanceof Definition.Drop drop) {
            drop.relations().forEach(relation -> add(Replacement.of(relation, null)));
            droppedSchemas = drop.schemas();
        } else {
            throw new IllegalArgumentException(definition + " changes no definition");
        }
        // A refresh of a materialized view leaves its query as it was, and must not disturb the tables that it reads.
        List.copyOf(replacements.values()).stream()
                .filter(replacement -> !(definition instanceof Definition.AlterTable))
                .flatMap(Replacement::versions)
                .forEach(this::bumpDependencies);
        return revision(droppedSchemas, moved, false);
    }

    private Fencing.Builder fencing(Set<String> schemas) {
        return Fencing.newBuilder()
                .putAllTerms(Maps.filterValues(Maps.toMap(schemas, directory::term), term -> term != 0));
    }

    private Revision revision(List<String> droppedSchemas, Map<String, SiteId> moved, boolean adoption) {
        Map<String, SiteId> authorities = new TreeMap<>();
        Stream.concat(
                        replacements.values().stream()
                                .flatMap(Replacement::versions)
                                .map(version -> version.name().schema()),
                        droppedSchemas.stream())
                .forEach(schema -> authorities.put(schema, directory.authority(schema)));
        authorities.putAll(moved);
        return new Revision(
                List.copyOf(replacements.values()),
                authorities,
                List.copyOf(moved.keySet()),
                droppedSchemas,
                Maps.toMap(moved.keySet(), directory::authority),
                fencing(authorities.keySet()).setAdoption(adoption).build());
    }

    private void replace(Relation before, Relation after, Map<Integer, Value> fills) {
        Versioned old = Versioned.of(before);
        add(new Replacement(Optional.of(old), Optional.of(Versioned.of(after).withVersion(old.version() + 1)), fills));
    }

    /**
     * Plans name only tables, so a changed view gives what it reads new versions. That makes plans over the old view
     * stale, and likewise any drop that was checked without knowing of a new one.
     */
    private void bumpDependencies(Versioned relation) {
        for (TableId id : relation.dependencies()) {
            if (!replacements.containsKey(id)) {
                Versioned read = directory.find(id).orElseThrow(() -> Problem.STALE.with(relation.name()));
                replace(read.relation(), read.relation(), Map.of());
                bumpDependencies(read);
            }
        }
    }

    private void add(Replacement replacement) {
        replacements.put(replacement.id(), replacement);
    }
}
