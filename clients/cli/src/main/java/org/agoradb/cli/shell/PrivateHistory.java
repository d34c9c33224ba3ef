package org.agoradb.cli.shell;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** A history that only its owner can read, and that passes over passwords. */
final class PrivateHistory extends DefaultHistory {
    /** A statement about a user counts even if the word is misspelled. */
    private static final Pattern PASSWORD =
            Pattern.compile("(?is)\\bpassword\\b|\\b(create|alter)\\s+(user|role)\\b[^;']*+'");

    static boolean mayHoldPassword(String text) {
        return PASSWORD.matcher(text).find();
    }

    /** Creates the file if it is missing. */
    static void prepare(Path file) throws IOException {
        if (!Files.exists(file)) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } else if (Files.isDirectory(file) || !Files.isWritable(file)) {
            throw new AccessDeniedException(file.toString());
        }
    }

    @Override
    public void add(Instant time, String line) {
        if (!mayHoldPassword(line)) {
            super.add(time, line);
        }
    }
}
