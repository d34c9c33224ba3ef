package org.agoradb.storage;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.jspecify.annotations.Nullable;

/** Reads a fragment's versions: by key at a snapshot, or as a feed of changes. */
public final class RowReader {
    private static final RowRange ALL_ROWS = new RowRange(0, Long.MAX_VALUE);

    public interface RowConsumer {
        void accept(long rowId, List<@Nullable Object> values);
    }

    private interface Pass {
        void from(Versions versions, RowFormat format) throws SQLException;
    }

    private final Derby derby;
    private final WriteLog log;
    private final Fragments fragments;

    RowReader(Derby derby, WriteLog log, Fragments fragments) {
        this.derby = derby;
        this.log = log;
        this.fragments = fragments;
    }

    /** Gives each row with one of the keys, as committed up to the snapshot and as changed since by {@code own}. */
    public void lookUp(
            FragmentId fragment,
            TableDefinition table,
            Scan.Lookup lookup,
            Timestamp snapshot,
            Optional<Stamp> own,
            RowConsumer consumer) {
        read(
                fragment,
                table,
                (versions, format) ->
                        forEachFound(versions, table, lookup, visible(versions, format, snapshot, own, consumer)));
    }

    /** Gives every row, as {@link #lookUp} would. */
    public void scan(
            FragmentId fragment, TableDefinition table, Timestamp snapshot, Optional<Stamp> own, RowConsumer consumer) {
        read(
                fragment,
                table,
                (versions, format) -> versions.forEachIn(ALL_ROWS, visible(versions, format, snapshot, own, consumer)));
    }

    /** Whether a stamp has created or deleted a row with one of the keys. */
    public boolean isWrittenBy(FragmentId fragment, TableDefinition table, Scan.Lookup lookup, Stamp stamp) {
        AtomicBoolean written = new AtomicBoolean();
        read(
                fragment,
                table,
                (versions, format) -> forEachFound(versions, table, lookup, version -> {
                    if (version.created().equals(stamp) || version.deleted().equals(Optional.of(stamp))) {
                        written.set(true);
                    }
                }));
        return written.get();
    }

    private static void forEachFound(
            Versions versions, TableDefinition table, Scan.Lookup lookup, Versions.Visitor visitor)
            throws SQLException {
        KeyFormat key = new KeyFormat(
                table,
                table.keyed().stream()
                        .filter(index -> index.id() == lookup.index()
                                && versions.fragment().indexes.contains(index.id()))
                        .findFirst()
                        .orElseThrow(() -> Problem.STALE.with(table.name())));
        for (ByteString prefix : lookup.keys().stream()
                .flatMap(values -> key.prefix(values).stream())
                .distinct()
                .toList()) {
            versions.forEachWithKey(lookup.index(), prefix, visitor);
        }
    }

    private static Versions.Visitor visible(
            Versions versions, RowFormat format, Timestamp snapshot, Optional<Stamp> own, RowConsumer consumer) {
        requireKept(versions, snapshot);
        return version -> {
            if (isVisible(versions, version, snapshot, own)) {
                consumer.accept(version.id(), format.decode(version.content()));
            }
        };
    }

    private static boolean isVisible(
            Versions versions, Versions.Version version, Timestamp snapshot, Optional<Stamp> own) throws SQLException {
        boolean deleted = (own.isPresent() && own.equals(version.deleted()))
                || !versions.deletionTime(version).isAfter(snapshot);
        return !deleted
                && (own.equals(Optional.of(version.created()))
                        || !versions.commitTime(version.created()).isAfter(snapshot));
    }

    /**
     * The change feed: what committed after one time and up to another, which must not be past the fragment's watermark.
     * From {@link Timestamp#ORIGIN} it gives every version that is still kept.
     */
    public void changes(
            FragmentId fragment, TableDefinition table, Timestamp after, Timestamp upTo, ChangeConsumer consumer) {
        read(fragment, table, (versions, format) -> {
            if (after.equals(Timestamp.ORIGIN)) {
                versions.forEachIn(ALL_ROWS, version -> replayVersion(versions, version, format, upTo, consumer));
            } else {
                requireKept(versions, after);
                for (boolean deletions : List.of(false, true)) {
                    log.forEachBetween(versions.sql(), versions.fragment().serial, after, upTo, entry -> {
                        if (entry.deletion() == deletions) {
                            replayEntry(versions, entry, format, consumer);
                        }
                    });
                }
            }
        });
    }

    /** Whether a change to a fragment's structure is waiting for its readers, so that a long one should give way. */
    public boolean isInTheWay(FragmentId fragment) {
        return fragments
                .find(fragment)
                .filter(table -> table.structure.hasQueuedThreads())
                .isPresent();
    }

    /** What a stamp has changed so far, each change dated {@link Timestamp#END}. */
    public void uncommitted(FragmentId fragment, TableDefinition table, Stamp stamp, ChangeConsumer consumer) {
        read(fragment, table, (versions, format) -> {
            List<WriteLog.Entry> entries = log.entriesOf(versions.sql(), stamp);
            entries.sort(Comparator.comparing(WriteLog.Entry::deletion));
            for (WriteLog.Entry entry : entries) {
                if (entry.fragment() == versions.fragment().serial) {
                    replayEntry(versions, entry, format, consumer);
                }
            }
        });
    }

    private static void replayVersion(
            Versions versions, Versions.Version version, RowFormat format, Timestamp upTo, ChangeConsumer consumer)
            throws SQLException {
        Timestamp created = versions.commitTime(version.created());
        if (!created.isAfter(upTo)) {
            consumer.inserted(version.id(), created, format.decode(version.content()));
            Timestamp deleted = versions.deletionTime(version);
            if (!deleted.isAfter(upTo)) {
                consumer.deleted(version.id(), deleted);
            }
        }
    }

    private static void replayEntry(Versions versions, WriteLog.Entry entry, RowFormat format, ChangeConsumer consumer)
            throws SQLException {
        for (RowRange range : entry.rows()) {
            if (entry.deletion()) {
                LongStream.rangeClosed(range.first(), range.last())
                        .forEach(id -> consumer.deleted(id, entry.committed()));
            } else {
                versions.forEachIn(
                        range,
                        version ->
                                consumer.inserted(version.id(), entry.committed(), format.decode(version.content())));
            }
        }
    }

    private static void requireKept(Versions versions, Timestamp time) {
        if (!versions.fragment().state.keeps(time)) {
            throw Problem.SNAPSHOT_TOO_OLD.with();
        }
    }

    private void read(FragmentId fragment, TableDefinition table, Pass pass) {
        FragmentTable stored = fragments.get(fragment, table);
        stored.structure.readLock().lock();
        try {
            if (stored.dropped) {
                throw Problem.STALE.with(table.name());
            }
            derby.run(sql -> pass.from(new Versions(sql, stored, log), new RowFormat(table, stored.fills)));
        } finally {
            stored.structure.readLock().unlock();
        }
    }
}
