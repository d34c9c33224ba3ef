package org.agoradb.storage;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.agoradb.core.error.Problem;

/** A site's data folder, held against other processes and stamped with the version of its format. */
final class DataFolder implements AutoCloseable {
    /**
     * Each format only adds to the one before. Format 2 has versions that came from another site, and fragments with
     * copies. Format 3 has users and grants, which an earlier release would not enforce. Format 4 has streams, which it would take for empty tables.
     */
    static final int FORMAT = 4;

    /** Closing any channel to a file drops the whole process's lock on it, so one must never be opened twice. */
    private final FileChannel lock;

    private DataFolder(FileChannel lock) {
        this.lock = lock;
    }

    static DataFolder claim(Path path) {
        try {
            if (!Files.exists(path)) {
                // It holds rows and password hashes. An operator may open it up afterwards.
                Files.setPosixFilePermissions(
                        Files.createDirectories(path), PosixFilePermissions.fromString("rwx------"));
            }
            DataFolder folder = new DataFolder(
                    FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
            try {
                folder.lock(path);
                checkFormat(path);
                return folder;
            } catch (IOException | RuntimeException e) {
                folder.close();
                throw e;
            }
        } catch (IOException e) {
            throw Problem.DATA_FOLDER_UNUSABLE.with(path, e);
        }
    }

    private void lock(Path path) throws IOException {
        try {
            if (lock.tryLock() == null) {
                throw Problem.DATA_FOLDER_IN_USE.with(path);
            }
        } catch (OverlappingFileLockException e) {
            throw Problem.DATA_FOLDER_IN_USE.with(path);
        }
    }

    private static void checkFormat(Path path) throws IOException {
        Path file = path.resolve("format");
        Long format = Longs.tryParse(Files.exists(file) ? Files.readString(file).strip() : "1");
        if (format == null || format < 1) {
            throw Problem.DATA_FOLDER_UNUSABLE.with(path, "its file 'format' does not hold a version number");
        }
        if (format > FORMAT) {
            throw Problem.DATA_FOLDER_UNUSABLE
                    .with(path, "it has format " + format + ", and this release reads up to format " + FORMAT)
                    .hint("Run the release of Agora that wrote it, or a later one.");
        }
        if (format < FORMAT) {
            Path draft = path.resolve("format.new");
            Files.deleteIfExists(draft);
            Files.writeString(draft, FORMAT + "\n", StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
