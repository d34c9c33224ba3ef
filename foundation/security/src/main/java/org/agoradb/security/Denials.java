package org.agoradb.security;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log of what this site has refused to users and to other sites. */
public final class Denials {
    private static final Logger LOG = LoggerFactory.getLogger(Denials.class);

    /** Strangers can be refused as often as they like, and must not fill the disk by it. */
    private static final int MOST_EACH_MINUTE = 600;

    private static final int LONGEST_LINE = 500;

    private final Tally<String> lines = new Tally<>(Duration.ofMinutes(1), Ticker.systemTicker());

    /** Logs a failure if it is a denial, and gives it back. */
    public AgoraException noted(String who, String from, AgoraException failure) {
        if (Stream.of(Problem.DENIED, Problem.NOT_AUTHENTICATED, Problem.WRONG_PASSWORD)
                .anyMatch(failure::is)) {
            int count = lines.add(from);
            if (count <= MOST_EACH_MINUTE) {
                String line = who + " from " + from + ": " + failure.getMessage();
                LOG.warn(
                        "Denied {}{}",
                        CharMatcher.javaIsoControl().replaceFrom(Ascii.truncate(line, LONGEST_LINE, "..."), ' '),
                        count == MOST_EACH_MINUTE ? " (no more from there are logged this minute)" : "");
            }
        }
        return failure;
    }
}
