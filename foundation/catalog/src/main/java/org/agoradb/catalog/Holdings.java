package org.agoradb.catalog;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.RelationSpec;
import org.agoradb.storage.Edit;
import org.agoradb.storage.FragmentState;
import org.agoradb.storage.Fragments;
import org.agoradb.storage.Records;
import org.agoradb.storage.RowReader;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Amendment;
import org.agoradb.transactions.Reading;
import org.agoradb.transactions.Tables;

/** The definitions for which a site answers, and the fragments that it owns under them. */
public final class Holdings implements Tables, Statistics {
    static final String DEFAULT_SCHEMA = "public";

    private final SiteId self;
    private final Fragments fragments;
    private final RowReader reader;
    private final Records relationRecords;
    private final Records schemaRecords;
    private final Measurements measurements;
    private final Counters counters;
    private final Map<TableId, Versioned> relations = new ConcurrentHashMap<>();
    private final Map<String, SiteId> authorities = new ConcurrentHashMap<>();

    /** The {@code founder} of a federation is the authority on its default schema. */
    public Holdings(SiteId self, Storage storage, boolean founder) {
        this.self = self;
        this.fragments = storage.fragments();
        this.reader = storage.reader();
        this.relationRecords = storage.records("relations");
        this.schemaRecords = storage.records("schemas");
        this.measurements = new Measurements(storage.records("statistics"));
        this.counters = new Counters(storage.records("counters"));
        relationRecords
                .all()
                .forEach((id, record) ->
                        relations.put(TableId.parse(id), Versioned.of(Records.parse(RelationSpec.parser(), record))));
        schemaRecords.all().forEach((schema, site) -> authorities.put(schema, new SiteId(site.toStringUtf8())));
        if (founder && !authorities.containsKey(DEFAULT_SCHEMA)) {
            recordAuthority(DEFAULT_SCHEMA, self);
        }
    }

    /** The table that a scan reads. Refuses a scan planned for another version, or of fragments that are not here. */
    public TableDefinition check(Scan scan) {
        return table(scan.table())
                .filter(table -> table.version() == scan.version()
                        && scan.fragmentIds().stream().allMatch(id -> owns(table, id)))
                .orElseThrow(() -> Problem.STALE.with(scan.name()));
    }

    /** What a scan reads. It is refused as by {@link #check}. */
    public List<Reading> readings(Scan scan) {
        TableDefinition table = check(scan);
        return scan.fragmentIds().stream()
                .map(fragment -> scan.lookup()
                        .map(lookup ->
                                new Reading(fragment, stamp -> reader.isWrittenBy(fragment, table, lookup, stamp)))
                        .orElse(Reading.whole(fragment)))
                .toList();
    }

    public Optional<TableDefinition> table(TableId id) {
        return Optional.ofNullable(relations.get(id)).flatMap(Versioned::table);
    }

    /** The tables of which this site owns a fragment. */
    public List<TableDefinition> tables() {
        return relations.values().stream()
                .filter(relation -> !relation.fragmentsAt(self).isEmpty())
                .flatMap(relation -> relation.table().stream())
                .toList();
    }

    /** The fragments that this site owns. */
    public List<FragmentId> fragments() {
        return relations.values().stream()
                .flatMap(relation -> relation.fragmentsAt(self).stream())
                .toList();
    }

    /** The count of rows is current; the rest is as last measured. */
    @Override
    public FragmentStatistics of(FragmentId fragment) {
        Optional<TableDefinition> table = table(fragment.table());
        Optional<FragmentState> state = fragments.state(fragment);
        return table.isPresent() && state.isPresent()
                ? measurements.current(fragment, table.get(), state.get().rows())
                : FragmentStatistics.EMPTY;
    }

    /** The latest commit to a fragment's rows. */
    public Timestamp lastCommit(FragmentId fragment) {
        return fragments.state(fragment).map(FragmentState::lastCommit).orElse(Timestamp.ORIGIN);
    }

    public synchronized void measured(FragmentId fragment, FragmentStatistics statistics) {
        if (relations.containsKey(fragment.table())) {
            measurements.put(fragment, statistics);
        }
    }

    @Override
    public TableDefinition definitionFor(Edit edit, Optional<Amendment> staged) {
        TableId id = edit.fragment().table();
        Optional<TableDefinition> known = staged.stream()
                .flatMap(amendment -> Revision.in(amendment).replacements.stream())
                .filter(replacement -> replacement.id().equals(id))
                .flatMap(replacement -> replacement.after().flatMap(Versioned::table).stream())
                .findFirst()
                .or(() -> table(id));
        return known.filter(table -> table.version() == edit.tableVersion() && owns(table, edit.fragment()))
                .orElseThrow(() -> Problem.STALE.with(
                        known.map(table -> table.name().toString()).orElse("a dropped table")));
    }

    @Override
    public void stage(Amendment amendment) {
        Revision revision = Revision.in(amendment);
        RevisionCheck.check(revision, self, Map.copyOf(relations), Map.copyOf(authorities));
        for (Replacement replacement : revision.replacements) {
            replacement
                    .after()
                    .ifPresent(after -> after.fragmentsAt(self)
                            .forEach(fragment ->
                                    fragments.provide(fragment, after.table().orElseThrow(), replacement.fills())));
        }
    }

    @Override
    public void commit(Amendment amendment) {
        Revision revision = Revision.in(amendment);
        revision.createdSchemas.forEach(
                schema -> recordAuthority(schema, requireNonNull(revision.authorities.get(schema))));
        for (Replacement replacement : revision.replacements) {
            record(replacement.id(), replacement.after().filter(after -> revision.isParty(self, after)));
        }
        for (String schema : revision.droppedSchemas) {
            schemaRecords.remove(schema);
            authorities.remove(schema);
        }
        conform(amendment.tables()::contains);
    }

    @Override
    public void abort(Amendment amendment) {
        conform(amendment.tables()::contains);
    }

    @Override
    public void recover(List<Amendment> inDoubt) {
        conform(id -> inDoubt.stream().noneMatch(amendment -> amendment.tables().contains(id)));
    }

    long reserve(TableId table, long count) {
        return counters.reserve(
                table(table)
                        .orElseThrow(() -> Problem.STALE.with("a dropped table"))
                        .id(),
                count);
    }

    Collection<Versioned> relations() {
        return relations.values();
    }

    Map<String, SiteId> authorities() {
        return authorities;
    }

    private synchronized void record(TableId id, Optional<Versioned> relation) {
        if (relation.isPresent()) {
            relationRecords.put(id.toString(), relation.get().spec().toByteString());
            relations.put(id, relation.get());
        } else {
            counters.remove(id);
            relationRecords.remove(id.toString());
            relations.remove(id);
        }
    }

    private void recordAuthority(String schema, SiteId site) {
        schemaRecords.put(schema, ByteString.copyFromUtf8(site.name()));
        authorities.put(schema, site);
    }

    /** Leaves of some tables' fragments only what their committed definitions call for. */
    private void conform(Predicate<TableId> tables) {
        for (FragmentId fragment : fragments.all()) {
            if (tables.test(fragment.table())) {
                table(fragment.table()).ifPresentOrElse(table -> fragments.trim(fragment, table), () -> {
                    measurements.remove(fragment);
                    fragments.drop(fragment);
                });
            }
        }
    }

    private boolean owns(TableDefinition table, FragmentId fragment) {
        return table.placement()
                .fragment(fragment.number())
                .filter(found -> found.owner().equals(self))
                .isPresent();
    }
}
