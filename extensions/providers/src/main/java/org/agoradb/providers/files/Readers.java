package org.agoradb.providers.files;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.agoradb.reading.Notes;
import org.agoradb.reading.ReadOptions;
import org.agoradb.reading.Room;
import org.agoradb.reading.Source;
import org.agoradb.reading.Staging;
import org.agoradb.reading.Target;

/** Opens a source's files, so few at a time that they fit in the site's memory. */
final class Readers {
    static final Target NO_TABLE = new Target("", "", List.of());

    private static final long LEAST_BYTES = 64 << 20;
    private static final int MOST_READERS = 4;
    private static final int LONGEST_RECORD = 4 << 20;
    private static final Duration LOOK = Duration.ofMillis(50);

    interface Use<T> {
        T of(Source file) throws IOException, SQLException;
    }

    private final Room room;
    private final Semaphore turns;
    private boolean swept;

    Readers(Path scratch) {
        // The heap follows the site's memory, and this is about what the shares of that leave over.
        long spare = Runtime.getRuntime().maxMemory() / 4;
        int readers = Ints.constrainToRange(Ints.saturatedCast(spare / LEAST_BYTES), 1, MOST_READERS);
        room = new Room(scratch, Math.max(LEAST_BYTES, spare / readers), LONGEST_RECORD);
        turns = new Semaphore(readers, true);
    }

    <T> T read(Part part, ReadOptions options, Notes notes, Runnable check, Use<T> use)
            throws IOException, SQLException {
        sweep();
        while (!Uninterruptibles.tryAcquireUninterruptibly(turns, LOOK)) {
            check.run();
        }
        try (Staging staging = new Staging(options, room)) {
            Source file;
            try (InputStream bytes = checked(Files.newInputStream(part.path(), LinkOption.NOFOLLOW_LINKS), check)) {
                Optional<Source> inPlace = staging.openInPlace(part.name(), part.path());
                if (inPlace.isPresent()) {
                    return use.of(inPlace.get());
                }
                file = staging.open(part.name(), bytes, NO_TABLE, notes);
            } finally {
                part.requireUnchanged();
            }
            return use.of(file);
        } finally {
            turns.release();
        }
    }

    /** Of what a site that was killed left behind. */
    private synchronized void sweep() throws IOException {
        if (!swept) {
            MoreFiles.deleteDirectoryContents(
                    Files.createDirectories(room.folder()), RecursiveDeleteOption.ALLOW_INSECURE);
            swept = true;
        }
    }

    private static InputStream checked(InputStream bytes, Runnable check) {
        return new FilterInputStream(bytes) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                check.run();
                return super.read(into, offset, length);
            }
        };
    }
}
