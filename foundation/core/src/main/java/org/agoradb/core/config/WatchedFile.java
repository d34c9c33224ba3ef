package org.agoradb.core.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last valid contents of a file that its owner may edit at any time. */
public class WatchedFile<T> implements Supplier<T> {
    /** How often {@link #reread} should be called. */
    public static final Duration POLL = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(WatchedFile.class);

    private final Path file;
    private final String contents;
    private final BiFunction<String, String, T> parser;
    private volatile T inForce;
    private String lastSeen;
    private String lastJudged;
    private boolean unreadable;

    /**
     * Fails if the file is invalid, as there is nothing earlier to keep. A missing file counts as empty.
     *
     * @param contents what the log calls them, in the plural
     * @param parser takes the file's name and its text
     */
    public WatchedFile(Path file, String contents, BiFunction<String, String, T> parser) {
        this.contents = contents;
        this.parser = parser;
        this.file = file;
        lastSeen = read();
        lastJudged = lastSeen;
        inForce = parser.apply(file.toString(), lastSeen);
    }

    @Override
    public final T get() {
        return inForce;
    }

    /** Takes up a change once two looks agree on it, since an editor empties a file before it writes it. */
    public final void reread() {
        String text;
        try {
            text = read();
            unreadable = false;
        } catch (AgoraException e) {
            if (!unreadable) {
                report(e);
            }
            unreadable = true;
            return;
        }
        if (text.equals(lastSeen) && !text.equals(lastJudged)) {
            adopt(text);
        }
        lastSeen = text;
    }

    private void adopt(String text) {
        lastJudged = text;
        try {
            inForce = parser.apply(file.toString(), text);
            LOG.info("New {} from {}", contents, file);
        } catch (AgoraException e) {
            report(e);
        }
    }

    private void report(AgoraException mistake) {
        LOG.warn("{}. The last good {} stay in force.", mistake.getMessage(), contents);
    }

    private String read() {
        try {
            return Files.readString(file);
        } catch (NoSuchFileException e) {
            return "";
        } catch (IOException e) {
            throw Problem.BAD_CONFIG.with(file, FileErrors.describe(e));
        }
    }
}
