package org.agoradb.transactions;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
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
 * their clocks, and any other site must show, when it is first read, that those fragments have not changed since. If
 * they have, the time moves up past that change, provided that this alters nothing that was read before.
 */
public final class Viewpoint {
    private static final int SITES_ASKED = 16;

    private final HybridClock clock;
    private final Transport transport;
    private final Supplier<List<SiteId>> sitesUp;
    private final Predicate<FragmentId> changedHands;
    private final Set<SiteId> freshSites = new HashSet<>();
    private final Map<SiteId, Set<FragmentId>> read = new TreeMap<>();
    private @Nullable Timestamp at;

    /** {@code changedHands} tells the fragments that may have been elsewhere when the first statement ran. */
    Viewpoint(
            HybridClock clock,
            Transport transport,
            Supplier<List<SiteId>> sitesUp,
            Predicate<FragmentId> changedHands) {
        this.clock = clock;
        this.transport = transport;
        this.sitesUp = sitesUp;
        this.changedHands = changedHands;
    }

    /** The time at which to read these fragments, given the greatest of their holders' fresh clocks. */
    public CompletableFuture<Timestamp> forReading(Map<SiteId, Set<FragmentId>> reads, Timestamp holdersClock) {
        return (at == null ? establish(holdersClock) : confirm(reads, at)).thenApply(time -> {
            reads.forEach((site, fragments) -> {
                read.values().forEach(earlier -> earlier.removeAll(fragments));
                read.computeIfAbsent(site, unused -> new HashSet<>()).addAll(fragments);
            });
            at = time;
            return time;
        });
    }

    private CompletableFuture<Timestamp> establish(Timestamp holdersClock) {
        List<CompletableFuture<Optional<SiteId>>> answers = sitesUp.get().stream()
                .limit(SITES_ASKED)
                .map(site -> transport
                        .readClock(site, Set.of(), Timestamp.ORIGIN)
                        .thenApply(reading -> {
                            clock.accept(reading);
                            return Optional.of(site);
                        })
                        .exceptionally(silent -> Optional.empty()))
                .toList();
        return Answers.all(answers).thenApply(answered -> {
            answered.forEach(site -> site.ifPresent(freshSites::add));
            clock.accept(holdersClock);
            return clock.now();
        });
    }

    private CompletableFuture<Timestamp> confirm(Map<SiteId, Set<FragmentId>> reads, Timestamp fixed) {
        Map<SiteId, Set<FragmentId>> doubtful = new TreeMap<>();
        reads.forEach((site, fragments) ->
                doubtful.put(site, Sets.filter(fragments, fragment -> !isFresh(site, fragment))));
        return lastCommit(doubtful, Timestamp.ORIGIN)
                .thenCompose(last -> last.isAfter(fixed) ? moveUp(fixed, last) : completedFuture(fixed));
    }

    private boolean isFresh(SiteId site, FragmentId fragment) {
        return (freshSites.contains(site) && !changedHands.test(fragment))
                || read.values().stream().anyMatch(fragments -> fragments.contains(fragment));
    }

    private CompletableFuture<Timestamp> moveUp(Timestamp from, Timestamp to) {
        clock.accept(to);
        return lastCommit(read, to).handle((last, unknown) -> {
            if (unknown != null || last.isAfter(from)) {
                throw Problem.WRITE_CONFLICT.with("rows changed that this transaction may have had to see");
            }
            return to;
        });
    }

    private CompletableFuture<Timestamp> lastCommit(Map<SiteId, Set<FragmentId>> fragments, Timestamp settledTo) {
        return Answers.all(fragments.entrySet().stream()
                        .filter(held -> !held.getValue().isEmpty())
                        .map(held -> transport.readClock(held.getKey(), Set.copyOf(held.getValue()), settledTo))
                        .toList())
                .thenApply(times -> times.stream().reduce(Timestamp.ORIGIN, Timestamp::max));
    }
}
