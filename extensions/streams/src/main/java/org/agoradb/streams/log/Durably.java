package org.agoradb.streams.log;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;

/** Makes changes to folders that survive a crash. */
public final class Durably {
    private Durably() {}

    /** Makes sure of the names that a folder has now. */
    public static void list(Path folder) throws IOException {
        try (FileChannel names = FileChannel.open(folder)) {
            names.force(true);
        }
    }

    /** Deletes whatever is in a folder under another name than these. */
    public static void keepOnly(Path folder, Set<String> names) throws IOException {
        if (Files.isDirectory(folder)) {
            for (Path file : MoreFiles.listFiles(folder)) {
                if (!names.contains(file.getFileName().toString())) {
                    MoreFiles.deleteRecursively(file, RecursiveDeleteOption.ALLOW_INSECURE);
                }
            }
        }
    }

    public static AgoraException failure(IOException cause) {
        return Problem.STORAGE_FAILED.with(FileErrors.describe(cause)).causedBy(cause);
    }
}
