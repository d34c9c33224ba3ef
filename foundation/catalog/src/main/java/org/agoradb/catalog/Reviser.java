package org.agoradb.catalog;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.wire.ValueCodec;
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

    private Revision revise(Definition definition) {
        List<String> droppedSchemas = List.of();
        Map<String, SiteId> moved = Map.of();
        if (definition instanceof Definition.CreateSchema create) {
            return new Revision(List.of(), Map.of(create.name(), self), List.of(create.name()), List.of(), Map.of());
        } else if (definition instanceof Definition.MoveSchema move) {
            directory.relations(move.name()).forEach(relation -> replace(relation, relation, Map.of()));
            moved = Map.of(move.name(), move.to());
        } else if (definition instanceof Definition.CreateTable create) {
            add(Replacement.of(null, create.table()));
        } else if (definition instanceof Definition.AlterTable alter) {
            replace(alter.before(), alter.after(), Maps.transformValues(alter.fills(), ValueCodec::encode));
        } else if (definition instanceof Definition.Regrant regrant) {
            regrant.changes().forEach((before, after) -> replace(before, after, Map.of()));
        } else if (definition instanceof Definition.PutView put) {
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
                Maps.toMap(moved.keySet(), directory::authority));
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
