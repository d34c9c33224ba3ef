package org.agoradb.providers.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import org.agoradb.core.error.Problem;

/**
 * One file as it is at one moment. Equal parts have the same bytes.
 *
 * @param name from the source's folder, which is all that a user may be told
 * @param path with no link in it
 */
record Part(String name, Path path, Map<String, Object> stamp) {
    static Part of(String name, Path path) throws IOException {
        // Unlike the time of modification, that of the last change cannot be set back.
        return new Part(name, path, Files.readAttributes(path, "unix:dev,ino,size,ctime", LinkOption.NOFOLLOW_LINKS));
    }

    /** What was read may be half of each version, or of a link that was put in the file's place. */
    void requireUnchanged() throws IOException {
        if (!equals(of(name, path.toRealPath()))) {
            throw Problem.BAD_FILE
                    .with(name + " changed while it was being read")
                    .hint("Try again.");
        }
    }
}
