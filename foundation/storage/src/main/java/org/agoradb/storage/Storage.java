package org.agoradb.storage;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;

/** A site's data folder, open: its rows, its small records and its clock. */
public final class Storage implements AutoCloseable {
    private final Path path;
    private final DataFolder folder;
    private final Disk disk;
    private final Derby derby;
    private final Map<String, Records> spaces = new ConcurrentHashMap<>();
    private final WriteLog log = new WriteLog();
    private final Lanes lanes = new Lanes();
    private final Fragments fragments;
    private final RowStore rows;

    private Storage(Path path, DataFolder folder, Disk disk, Derby derby) {
        this.disk = disk;
        this.path = path;
        this.folder = folder;
        this.derby = derby;
        this.fragments = new Fragments(derby, log);
        this.rows = new DerbyRowStore(derby, log, fragments, lanes);
    }

    /** Opens a data folder, creating it if need be. Refuses one that is in use, or of a newer format. */
    public static Storage open(Path path) {
        return open(path, Disk.under(path));
    }

    static Storage open(Path path, Disk disk) {
        DataFolder folder = DataFolder.claim(path);
        try {
            List<String> schema = Stream.of(DerbyRecords.SCHEMA, FragmentTable.SCHEMA, WriteLog.SCHEMA)
                    .flatMap(List::stream)
                    .toList();
            return new Storage(path, folder, disk, Derby.open(path.resolve("derby"), disk, schema));
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    public Path path() {
        return path;
    }

    /** The folder for files that last no longer than a statement. */
    public Path scratch() {
        return path.resolve("scratch");
    }

    /** The folder for streams' logs and continuous queries' checkpoints. */
    public Path streams() {
        return path.resolve("streams");
    }

    /** Whether the disk has more space than a site keeps back in order to read, delete and recover. */
    public boolean hasRoom() {
        return disk.hasRoom().getAsBoolean();
    }

    public RowStore rows() {
        return rows;
    }

    public Fragments fragments() {
        return fragments;
    }

    public RowReader reader() {
        return new RowReader(derby, log, fragments);
    }

    public Collector collector() {
        return new Collector(derby, log, fragments);
    }

    /** The records of one owner, such as a module. */
    public Records records(String space) {
        return spaces.computeIfAbsent(space, unused -> new DerbyRecords(derby, space));
    }

    public HybridClock.Ceiling clockCeiling() {
        Records records = records("clock");
        return new HybridClock.Ceiling() {
            @Override
            public Timestamp read() {
                return records.get("ceiling")
                        .map(bytes -> new Timestamp(Longs.fromByteArray(bytes.toByteArray())))
                        .orElse(Timestamp.ORIGIN);
            }

            @Override
            public void raise(Timestamp bound) {
                records.put("ceiling", ByteString.copyFrom(Longs.toByteArray(bound.micros())));
            }
        };
    }

    /** Sets the clock of a stopped site back to a time, and dates no commit later than that. */
    public void resetClock(Timestamp now) {
        if (!rows.prepared().isEmpty()) {
            throw Problem.DATA_FOLDER_UNUSABLE
                    .with(path, "it holds a commit in doubt")
                    .hint("Start the site, let it settle what agora.transactions lists, and stop it again.");
        }
        for (FragmentTable fragment : fragments.tables()) {
            fragments.rewind(fragment.id);
            new ClockReset(derby, log, now).apply(fragment);
        }
        clockCeiling().raise(now);
    }

    @Override
    public void close() {
        try (folder) {
            lanes.close();
            derby.close();
        }
    }
}
