package org.agoradb.catalog;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Materialization;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.RelationSpec;
import org.agoradb.storage.Records;

/** The definitions and schemas for which a site answers. It keeps the definition of a table whose fragments have left, as a forwarding pointer. */
final class Register {
    static final String DEFAULT_SCHEMA = "public";

    private final SiteId self;
    private final Counters counters;
    private final Records relationRecords;
    private final Records schemaRecords;
    private final Takeovers takeovers;
    private final Map<TableId, Versioned> relations = new ConcurrentHashMap<>();
    private final Map<String, SiteId> authorities = new ConcurrentHashMap<>();
    private final long startedAt = System.nanoTime();
    private final Map<TableId, Long> refreshedAt = new ConcurrentHashMap<>();

    /** Several chores go through these ten times a second. */
    private volatile Supplier<List<TableDefinition>> heldTables = Suppliers.memoize(this::findHeldTables);

    private volatile Supplier<ImmutableListMultimap<Topic, Versioned>> byTopic = Suppliers.memoize(this::sortByTopic);

    Register(SiteId self, Function<String, Records> records, Counters counters, boolean founder) {
        this.self = self;
        this.counters = counters;
        this.relationRecords = records.apply("relations");
        this.schemaRecords = records.apply("schemas");
        this.takeovers = new Takeovers(self, this, records.apply("takeovers"));
        relationRecords
                .all()
                .forEach((id, record) ->
                        relations.put(TableId.parse(id), Versioned.of(Records.parse(RelationSpec.parser(), record))));
        schemaRecords.all().forEach((schema, site) -> authorities.put(schema, new SiteId(site.toStringUtf8())));
        if (founder && takeovers.term(DEFAULT_SCHEMA) == 0 && !authorities.containsKey(DEFAULT_SCHEMA)) {
            recordAuthority(DEFAULT_SCHEMA, self);
        }
    }

    Optional<TableDefinition> table(TableId id) {
        return Optional.ofNullable(relations.get(id)).flatMap(Versioned::table);
    }

    List<TableDefinition> heldTables() {
        return heldTables.get();
    }

    Duration sinceRefresh(TableId view) {
        return Duration.ofNanos(System.nanoTime() - refreshedAt.getOrDefault(view, startedAt));
    }

    private List<TableDefinition> findHeldTables() {
        return relations.values().stream()
                .filter(relation -> !relation.fragmentsAt(self).isEmpty())
                .flatMap(relation -> relation.table().stream())
                .toList();
    }

    /** Forgets some of the definitions that it keeps only to say where fragments went. */
    synchronized void forgetPointers(Predicate<Versioned> unwanted) {
        relations.values().stream()
                .filter(relation -> relation.fragmentsAt(self).isEmpty()
                        && !self.equals(authorities.get(relation.name().schema())))
                .filter(relation -> !takeovers.isStray(relation))
                .filter(unwanted)
                .forEach(relation -> record(relation.id(), Optional.empty()));
    }

    boolean knows(TableId id) {
        return relations.containsKey(id);
    }

    Collection<Versioned> relations() {
        return relations.values();
    }

    Collection<Versioned> relations(Set<Topic> topics) {
        if (topics.contains(Topic.EVERYTHING)) {
            return relations();
        }
        ImmutableListMultimap<Topic, Versioned> sorted = byTopic.get();
        return topics.stream().flatMap(topic -> sorted.get(topic).stream()).toList();
    }

    private ImmutableListMultimap<Topic, Versioned> sortByTopic() {
        ImmutableListMultimap.Builder<Topic, Versioned> sorted = ImmutableListMultimap.builder();
        relations.values().forEach(relation -> Topic.of(relation).forEach(topic -> sorted.put(topic, relation)));
        return sorted.build();
    }

    Takeovers takeovers() {
        return takeovers;
    }

    Map<String, SiteId> authorities() {
        return authorities;
    }

    synchronized void record(TableId id, Optional<Versioned> relation) {
        if (relation.isPresent()) {
            Function<TableDefinition, Optional<Timestamp>> asOf =
                    table -> table.materialization().map(Materialization::asOf);
            if (!relation.get().table().flatMap(asOf).equals(table(id).flatMap(asOf))) {
                refreshedAt.put(id, System.nanoTime());
            }
            relationRecords.put(id.toString(), relation.get().spec().toByteString());
            relations.put(id, relation.get());
        } else {
            counters.remove(id);
            refreshedAt.remove(id);
            relationRecords.remove(id.toString());
            relations.remove(id);
        }
        heldTables = Suppliers.memoize(this::findHeldTables);
        byTopic = Suppliers.memoize(this::sortByTopic);
    }

    void forgetAuthority(String schema) {
        schemaRecords.remove(schema);
        authorities.remove(schema);
    }

    void recordAuthority(String schema, SiteId site) {
        schemaRecords.put(schema, ByteString.copyFromUtf8(site.name()));
        authorities.put(schema, site);
    }
}
