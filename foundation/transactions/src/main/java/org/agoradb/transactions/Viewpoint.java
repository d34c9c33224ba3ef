package org.agoradb.transactions;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * The one time at which all statements of a transaction read. It must lie past every commit acknowledged before the
 * transaction began, even at sites that its first statement does not touch. So the first statement asks a few sites for
 * their clocks, and any other site must show, when it is first read, that those fragments have not changed since.
 */
public final class Viewpoint {
    private static final int SITES_ASKED = 16;

    private final HybridClock clock;
    private final Transport transport;
    private final Supplier<List<SiteId>> sitesUp;
    private final Set<SiteId> freshSites = new HashSet<>();
    private final Set<FragmentId> freshFragments = new HashSet<>();
    private @Nullable Timestamp at;

    Viewpoint(HybridClock clock, Transport transport, Supplier<List<SiteId>> sitesUp) {
        this.clock = clock;
        this.transport = transport;
        this.sitesUp = sitesUp;
    }

    /** The time at which to read these fragments, given the greatest of their holders' fresh clocks. */
    public CompletableFuture<Timestamp> forReading(Map<SiteId, Set<FragmentId>> reads, Timestamp holdersClock) {
        return at == null ? establish(holdersClock) : confirm(reads, at);
    }

    private CompletableFuture<Timestamp> establish(Timestamp holdersClock) {
        List<CompletableFuture<Optional<SiteId>>> answers = sitesUp.get().stream()
                .limit(SITES_ASKED)
                .map(site -> transport
                        .readClock(site, Set.of())
                        .thenApply(reading -> {
                            clock.accept(reading);
                            return Optional.of(site);
                        })
                        .exceptionally(silent -> Optional.empty()))
                .toList();
        return Answers.all(answers).thenApply(answered -> {
            answered.forEach(site -> site.ifPresent(freshSites::add));
            clock.accept(holdersClock);
            at = clock.now();
            return at;
        });
    }

    private CompletableFuture<Timestamp> confirm(Map<SiteId, Set<FragmentId>> reads, Timestamp fixed) {
        List<CompletableFuture<Timestamp>> lastCommits = new ArrayList<>();
        reads.forEach((site, fragments) -> {
            Set<FragmentId> untouched = Set.copyOf(Sets.difference(fragments, freshFragments));
            if (!freshSites.contains(site) && !untouched.isEmpty()) {
                lastCommits.add(transport.readClock(site, untouched));
            }
        });
        return Answers.all(lastCommits).thenApply(times -> {
            if (times.stream().anyMatch(time -> time.isAfter(fixed))) {
                throw Problem.WRITE_CONFLICT.with("rows changed that this transaction may have had to see");
            }
            reads.values().forEach(freshFragments::addAll);
            return fixed;
        });
    }
}
