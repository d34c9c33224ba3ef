package org.agoradb.transactions;

import static java.util.stream.Collectors.toMap;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    static final class Version {
        final long id;
        final List<Object> values;
        final Stamp created;
        Stamp deleted;

        Version(long id, List<Object> values, Stamp created) {
            this.id = id;
            this.values = values;
            this.created = created;
        }
    }

    private final List<Version> versions = new ArrayList<>();
    private final Map<Stamp, Timestamp> commits = new HashMap<>();
    private final Map<Stamp, ByteString> prepared = new LinkedHashMap<>();
    private long lastId;

    /** Runs before and after each durable change, and may crash the site by throwing. */
    Runnable hazard = () -> {};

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
                if (edit.deletions().contains(version.id)) {
                    if (version.deleted != null) {
                        throw Problem.WRITE_CONFLICT.with("another transaction changed the row");
                    }
                    version.deleted = stamp;
                }
            }
            edit.insertions().forEach(values -> versions.add(new Version(++lastId, values, stamp)));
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
        return commits.values().stream().reduce(Timestamp.ORIGIN, Timestamp::max);
    }

    /** Undoes what was neither prepared nor committed, as a restart does. */
    void recover() {
        versions.stream()
                .flatMap(version -> Stream.of(version.created, version.deleted))
                .filter(stamp -> stamp != null && !commits.containsKey(stamp) && !prepared.containsKey(stamp))
                .toList()
                .forEach(this::abort);
    }

    List<Version> at(Timestamp snapshot) {
        return versions.stream()
                .filter(version -> !commitOf(version.created).isAfter(snapshot)
                        && commitOf(version.deleted).isAfter(snapshot))
                .toList();
    }

    /** The commit time of each version that has one. */
    Map<Version, Timestamp> committed() {
        return versions.stream()
                .filter(version -> commits.containsKey(version.created))
                .collect(toMap(version -> version, version -> commitOf(version.created)));
    }

    private Timestamp commitOf(Stamp stamp) {
        return commits.getOrDefault(stamp, Timestamp.END);
    }
}
