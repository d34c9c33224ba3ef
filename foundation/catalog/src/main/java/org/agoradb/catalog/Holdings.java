package org.agoradb.catalog;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Edit;
import org.agoradb.storage.FragmentState;
import org.agoradb.storage.Fragments;
import org.agoradb.storage.Records;
import org.agoradb.storage.RowReader;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Amendment;
import org.agoradb.transactions.Reading;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Tables;

/** The fragments that a site holds, and whether it may serve them, by the definitions in its {@link Register}. */
public final class Holdings implements Tables, Statistics {

    private final SiteId self;
    private final Fragments fragments;
    private final RowReader reader;
    private final Measurements measurements;
    private final Counters counters;
    private final Copies copies;
    private final Arrivals arrivals;
    private final Receipts receipts;
    private final Amender amender;
    private final Register register;
    private final List<Consumer<Edit>> editListeners = new CopyOnWriteArrayList<>();

    /** The {@code founder} of a federation is the authority on its default schema. */
    public Holdings(SiteId self, Storage storage, boolean founder) {
        this(self, storage, storage::records, founder);
    }

    /** With its own records kept elsewhere than in the storage. */
    public Holdings(SiteId self, Storage storage, Function<String, Records> records, boolean founder) {
        this.self = self;
        this.fragments = storage.fragments();
        this.reader = storage.reader();
        this.measurements = new Measurements(records.apply("statistics"));
        this.counters = new Counters(records.apply("counters"));
        this.register = new Register(self, records, counters, founder);
        this.copies = new Copies(fragments);
        this.arrivals = new Arrivals(
                fragments, copies, measurements, fragment -> held(fragment).isPresent());
        this.receipts = new Receipts(records.apply("receipts"), arrivals, this::table);
        this.amender = new Amender(self, this, fragments, arrivals);
    }

    /** The table that a scan reads. Refuses a scan planned for another version, or of fragments that are not here. */
    public TableDefinition check(Scan scan) {
        scan.fragmentIds().forEach(this::served);
        return table(scan.table())
                .filter(table -> table.version() == scan.version())
                .orElseThrow(() -> Problem.STALE.with(scan.name()));
    }

    /** How current some fragments are here. Refuses any that this site may not serve. */
    public Standing standing(List<FragmentId> read) {
        return read.stream()
                .filter(fragment -> served(fragment).lagsAt(self))
                .map(copies::standing)
                .reduce(Standing.CURRENT, Standing::worse);
    }

    /** Brings those of some fragments that lag here up to a snapshot. {@code check} may end the wait by throwing. */
    public void catchUp(List<FragmentId> read, Snapshot snapshot, Runnable check) {
        for (FragmentId id : read) {
            Fragment fragment = served(id);
            if (fragment.lagsAt(self) && snapshot.participants().contains(fragment.owner())) {
                throw Problem.WRITE_CONFLICT.with("a lagging copy cannot show the transaction its own writes");
            } else if (fragment.lagsAt(self)) {
                copies.catchUp(table(id.table()).orElseThrow(() -> stale(id.table())), fragment, snapshot.at(), check);
            }
        }
    }

    /** False if one of some fragments is a lagging copy that lacks commits up to a time, as one that starts over does. */
    public boolean isCompleteTo(List<FragmentId> read, Timestamp time) {
        return read.stream()
                .noneMatch(
                        id -> held(id).filter(fragment -> fragment.lagsAt(self)).isPresent()
                                && time.isAfter(copies.completeTo(id)));
    }

    /** A fragment that this site owns or has a copy of. */
    public Optional<Fragment> held(FragmentId id) {
        return table(id.table())
                .flatMap(table -> table.placement().fragment(id.number()))
                .filter(fragment -> fragment.holders().contains(self));
    }

    /** A fragment that this site holds and may serve. Any other is refused. */
    public Fragment served(FragmentId id) {
        return held(id).filter(fragment -> copies.mayServe(id, fragment)).orElseThrow(() -> stale(id.table()));
    }

    @Override
    public void requireCurrent(FragmentId fragment) {
        if (served(fragment).lagsAt(self)) {
            throw stale(fragment.table());
        }
    }

    /** Tells of each edit that this site is sent, whether or not it will commit. */
    public void listen(Consumer<Edit> listener) {
        editListeners.add(listener);
    }

    public Copies copies() {
        return copies;
    }

    public Arrivals arrivals() {
        return arrivals;
    }

    public Receipts receipts() {
        return receipts;
    }

    public Numbering numbering() {
        return new Numbering(self, this, counters, fragments);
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
        return register.table(id);
    }

    /** The tables of which this site holds a fragment. */
    public List<TableDefinition> tables() {
        return register.heldTables();
    }

    /** The fragments that this site owns or has a copy of. */
    public List<FragmentId> fragments() {
        return register.relations().stream()
                .flatMap(relation -> relation.fragmentsAt(self).stream())
                .toList();
    }

    /** The count of rows is current; the rest is as last measured. */
    @Override
    public FragmentStatistics of(FragmentId fragment) {
        Optional<TableDefinition> table = table(fragment.table());
        if (table.filter(TableDefinition::isFetched).isPresent()) {
            return measurements.last(fragment);
        }
        Optional<FragmentState> state = fragments.state(fragment);
        return table.isPresent() && state.isPresent()
                ? measurements.current(fragment, table.get(), state.get().rows())
                : FragmentStatistics.EMPTY;
    }

    /** For how long this site has had a materialized view's present rows, counting from its start at most. */
    public Duration sinceRefresh(TableId view) {
        return register.sinceRefresh(view);
    }

    /** The latest commit to a fragment's rows. */
    public Timestamp lastCommit(FragmentId fragment) {
        return fragments.state(fragment).map(FragmentState::lastCommit).orElse(Timestamp.ORIGIN);
    }

    public void measured(FragmentId fragment, FragmentStatistics statistics) {
        synchronized (register) {
            if (register.knows(fragment.table())) {
                measurements.put(fragment, statistics);
            }
        }
    }

    @Override
    public TableDefinition definitionFor(Edit edit, Optional<Amendment> staged) {
        TableId id = edit.fragment().table();
        Optional<TableDefinition> created = staged.stream()
                .flatMap(amendment -> Revision.in(amendment).replacements.stream())
                .filter(replacement -> replacement.id().equals(id))
                .flatMap(replacement -> replacement.after().flatMap(Versioned::table).stream())
                .findFirst();
        if (created.isEmpty() && served(edit.fragment()).epoch() != edit.epoch()) {
            throw stale(id);
        }
        editListeners.forEach(listener -> listener.accept(edit));
        TableDefinition definition = created.or(() -> table(id))
                .filter(table -> table.version() == edit.tableVersion())
                .orElseThrow(() -> stale(id));
        definition.requireNative("written");
        edit.insertions().forEach(definition::requireWellFormed);
        return definition;
    }

    @Override
    public void stage(Amendment amendment) {
        amender.stage(amendment);
    }

    @Override
    public void commit(Amendment amendment) {
        amender.commit(amendment);
    }

    @Override
    public void abort(Amendment amendment) {
        amender.abort(amendment);
    }

    @Override
    public void recover(List<Amendment> inDoubt) {
        amender.recover(inDoubt);
    }

    Register register() {
        return register;
    }

    private AgoraException stale(TableId id) {
        return Problem.STALE.with(
                table(id).map(table -> table.name().toString()).orElse("a dropped table"));
    }
}
