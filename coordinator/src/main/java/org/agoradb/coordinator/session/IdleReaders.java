package org.agoradb.coordinator.session;

import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.wire.Outlet;

/**
 * The queries whose clients are not reading. Each keeps buffers at every hop, so past a number that the site's memory
 * sets, those that have waited longest are ended before they can crowd out a query that somebody wants.
 */
final class IdleReaders {
    /** What one may keep of a site's network buffers: a batch and a window for a link or two. */
    private static final long BYTES_EACH = 8 << 20;

    /** A client that is merely slower than its query makes it wait for less. */
    private static final Duration IDLE_AFTER = Duration.ofMillis(250);

    private record Wait(long since, Consumer<AgoraException> ending) {}

    private final long most;
    private final Set<Wait> waits = ConcurrentHashMap.newKeySet();

    IdleReaders(Memory memory) {
        most = memory.network() / BYTES_EACH;
    }

    /** Waits for room to send, unless {@code ending} is told to end the query. */
    void await(Outlet<?> client, Consumer<AgoraException> ending) {
        Wait wait = new Wait(System.nanoTime(), ending);
        waits.add(wait);
        try {
            client.awaitRoom();
        } finally {
            waits.remove(wait);
        }
    }

    /** Comes before each new statement. */
    void makeRoom() {
        if (waits.size() > most) {
            long now = System.nanoTime();
            waits.stream()
                    .filter(wait -> now - wait.since() > IDLE_AFTER.toNanos())
                    .sorted(Comparator.comparingLong(wait -> now - wait.since()))
                    .skip(most)
                    .forEach(wait -> wait.ending()
                            .accept(Problem.OUT_OF_MEMORY
                                    .with("the site keeps at most " + most + " results that are not being read")
                                    .hint("Read or close results sooner, or raise 'memory' in site.toml.")));
        }
    }
}
