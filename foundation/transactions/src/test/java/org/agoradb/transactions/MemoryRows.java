package org.agoradb.transactions;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Edit;
import org.agoradb.storage.Ending;
import org.agoradb.storage.RowStore;
import org.agoradb.storage.Stamp;

/** A simulated site's disk: versions of accounts, each row holding an account's number and its balance. */
final class MemoryRows implements RowStore {
    record Row(long id, List<Object> values) {}

    /** A committed version, as a change feed tells of it. */
    record Past(Row row, Timestamp born, Timestamp died) {}

    private static final class Version {
        final FragmentId fragment;
        final Row row;
        final Stamp created;
        Stamp deleted;

        Version(FragmentId fragment, Row row, Stamp created) {
            this.fragment = fragment;
            this.row = row;
            this.created = created;
        }
    }

    private final List<Version> versions = new ArrayList<>();
    private final Map<Stamp, Timestamp> commits = new HashMap<>();
    private final Map<Stamp, ByteString> prepared = new LinkedHashMap<>();
    private final LongSupplier ids;

    /** Runs before and after each durable change, and may crash the site by throwing. */
    Runnable hazard = () -> {};

    MemoryRows(LongSupplier ids) {
        this.ids = ids;
    }

    @Override
    public Map<Stamp, ByteString> prepared() {
        return new LinkedHashMap<>(prepared);
    }

    @Override
    public void write(
            Stamp stamp, Timestamp snapshot, Map<TableId, TableDefinition> tables, List<Edit> edits, Ending ending) {
        hazard.run();
        for (Edit edit : edits) {
            for (Version version : versions) {
                if (edit.deletions().contains(version.row.id())) {
                    if (version.deleted != null) {
                        throw Problem.WRITE_CONFLICT.with("another transaction changed the row");
                    }
                    version.deleted = stamp;
                }
            }
            edit.insertions()
                    .forEach(values ->
                            versions.add(new Version(edit.fragment(), new Row(ids.getAsLong(), values), stamp)));
        }
        if (ending instanceof Ending.Prepare prepare) {
            prepared.put(stamp, prepare.note());
        } else if (ending instanceof Ending.Commit commit) {
            commits.put(stamp, commit.at());
        }
        hazard.run();
    }

    @Override
    public void commit(Stamp stamp, Timestamp at) {
        hazard.run();
        commits.put(stamp, at);
        prepared.remove(stamp);
        hazard.run();
    }

    @Override
    public void abort(Stamp stamp) {
        versions.removeIf(version -> version.created.equals(stamp));
        versions.stream().filter(version -> stamp.equals(version.deleted)).forEach(version -> version.deleted = null);
        prepared.remove(stamp);
    }

    @Override
    public Timestamp lastCommit(FragmentId fragment) {
        return history(fragment, Timestamp.END.previous()).stream()
                .map(past -> past.died().equals(Timestamp.END) ? past.born() : past.died())
                .reduce(Timestamp.ORIGIN, Timestamp::max);
    }

    /** Undoes what was neither prepared nor committed, as a restart does. */
    void recover() {
        versions.stream()
                .flatMap(version -> Stream.of(version.created, version.deleted))
                .filter(stamp -> stamp != null && !commits.containsKey(stamp) && !prepared.containsKey(stamp))
                .toList()
                .forEach(this::abort);
    }

    List<Row> at(FragmentId fragment, Timestamp snapshot) {
        return history(fragment, snapshot).stream()
                .filter(past -> past.died().equals(Timestamp.END))
                .map(Past::row)
                .toList();
    }

    List<Past> history(FragmentId fragment, Timestamp upTo) {
        return versions.stream()
                .filter(version -> version.fragment.equals(fragment)
                        && !commitOf(version.created).isAfter(upTo))
                .map(version -> new Past(
                        version.row,
                        commitOf(version.created),
                        commitOf(version.deleted).isAfter(upTo) ? Timestamp.END : commitOf(version.deleted)))
                .toList();
    }

    void replace(FragmentId fragment, List<Past> history) {
        hazard.run();
        versions.removeIf(version -> version.fragment.equals(fragment));
        for (Past past : history) {
            Version version = new Version(fragment, past.row(), imported(past.born()));
            version.deleted = past.died().equals(Timestamp.END) ? null : imported(past.died());
            versions.add(version);
        }
    }

    private Stamp imported(Timestamp commit) {
        Stamp stamp = new Stamp(-commit.micros());
        commits.put(stamp, commit);
        return stamp;
    }

    private Timestamp commitOf(Stamp stamp) {
        return commits.getOrDefault(stamp, Timestamp.END);
    }
}
