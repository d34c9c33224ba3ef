package org.agoradb.bidder.pricing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The policy in force: the last valid contents of a file that its owner may edit at any time. */
public final class PolicyFile implements Supplier<Policy> {
    /** How often {@link #reread} should be called. */
    public static final Duration POLL = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(PolicyFile.class);

    private final Path file;
    private volatile Policy inForce;
    private String lastSeen;
    private String lastJudged;
    private boolean unreadable;

    /** Fails if the file is invalid, as there is no earlier policy to keep. A missing file means default prices. */
    public PolicyFile(Path file) {
        this.file = file;
        lastSeen = read();
        lastJudged = lastSeen;
        inForce = Policy.parse(file.toString(), lastSeen);
    }

    /** Loads CEL, which takes long enough to delay the first rule that an owner writes. */
    public static void warmUp() {
        Policy.parse("", "[[rule]]\nmultiply = '1.0 + load'");
    }

    @Override
    public Policy get() {
        return inForce;
    }

    /** Takes up a change once two looks agree on it, since an editor empties a file before it writes it. */
    public void reread() {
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
            inForce = Policy.parse(file.toString(), text);
            LOG.info("New prices from {}", file);
        } catch (AgoraException e) {
            report(e);
        }
    }

    private static void report(AgoraException mistake) {
        LOG.warn("{}. The last good prices stay in force.", mistake.getMessage());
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
