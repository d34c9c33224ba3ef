package org.agoradb.yellowpages;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Listings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the sites that this one knows whether they are up. In a small federation the answers also bring all the listings. */
final class Gossip {
    private static final Logger LOG = LoggerFactory.getLogger(Gossip.class);
    private static final int FAN_OUT = 3;
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    /** A site that seems up may only be busy, and has longer. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration JOIN_WITHIN = Duration.ofSeconds(60);
    private static final Duration JOIN_PAUSE = Duration.ofMillis(200);

    private final Directory directory;
    private final Calls calls;
    private final Surroundings world;
    private final RoundTrips roundTrips;

    /** An address to join that has yet to answer. If every site has moved, it is the only one that is right. */
    private volatile Optional<String> unanswered = Optional.empty();

    Gossip(Directory directory, Calls calls, Surroundings world, RoundTrips roundTrips) {
        this.directory = directory;
        this.calls = calls;
        this.world = world;
        this.roundTrips = roundTrips;
    }

    void join(String address) {
        if (directory.known().stream().anyMatch(listing -> listing.getAddress().equals(address))
                && directory.isSmall()) {
            return;
        }
        Stopwatch waited = Stopwatch.createStarted(world.ticker());
        for (int attempt = 0; ; attempt++) {
            try {
                knock(address).join();
                return;
            } catch (CompletionException e) {
                AgoraException failure = Failures.fromStatus(e, new SiteId(address));
                if (failure.is(Problem.NOT_A_MEMBER) || waited.elapsed().compareTo(JOIN_WITHIN) > 0) {
                    throw Problem.CANNOT_START.with("cannot join: " + failure.getMessage());
                }
                if (!directory.membership().federation().isEmpty()) {
                    unanswered = Optional.of(address)
                            .filter(same -> directory.known().stream()
                                    .noneMatch(listing -> listing.getAddress().equals(same)));
                    return;
                }
                if (attempt == 0) {
                    LOG.info("Waiting to join: {}", failure.getMessage());
                }
                Uninterruptibles.sleepUninterruptibly(JOIN_PAUSE);
            }
        }
    }

    /** Waits until they have heard or failed to. */
    void tell(Predicate<Listing> sites) {
        Listings news = directory.listings(false);
        directory.known().stream()
                .filter(sites)
                .map(site -> exchange(site, news, DEADLINE))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** One round, which does not wait. While a server watches the sites of a large federation, one at random will do. */
    void round(boolean served) {
        unanswered.ifPresent(address -> {
            var unused = knock(address).thenRun(() -> unanswered = Optional.empty());
        });
        boolean small = directory.isSmall();
        Listings news =
                directory.listings(false).toBuilder().setLost(!small && !served).build();
        for (Listing site :
                directory.withOthers(others -> others.toAsk(small || !served ? FAN_OUT : 1, small, world.random()))) {
            var unused = exchange(site, news, site.getDown() ? DEADLINE : PATIENCE)
                    .thenRun(() -> directory.changeOthers(others -> others.answered(new SiteId(site.getSite()))));
        }
    }

    Listings answer(Listings heard) {
        hear(heard);
        return directory.listings(heard.getCensus() == 0 || heard.getLost());
    }

    private CompletableFuture<?> exchange(Listing asked, Listings news, Duration deadline) {
        SiteId site = new SiteId(asked.getSite());
        Stopwatch trip = Stopwatch.createStarted(world.ticker());
        return calls.<Listings>make(site, asked::getAddress, deadline, (stub, answer) -> stub.gossip(news, answer))
                .thenAccept(heard -> {
                    roundTrips.record(site, trip.elapsed());
                    hear(heard);
                })
                .exceptionally(failure -> {
                    if (!Calls.timedOut(failure)) {
                        directory.changeOthers(others -> others.refused(asked));
                    } else if (directory.withOthers(others -> others.isLost(site))) {
                        world.dialer().hangUp(asked.getAddress());
                    }
                    return null;
                });
    }

    private CompletableFuture<?> knock(String address) {
        Listings news = directory.listings(false).toBuilder().setLost(true).build();
        return calls.<Listings>make(
                        new SiteId(address), () -> address, DEADLINE, (stub, answer) -> stub.gossip(news, answer))
                .thenAccept(this::hear);
    }

    private void hear(Listings heard) {
        directory.merge(heard).forEach(world.dialer()::redial);
    }
}
