package org.agoradb.catalog;

import com.google.common.base.Ticker;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.CataloguingGrpc;
import org.agoradb.proto.ListingRequest;
import org.agoradb.proto.ListingSpec;
import org.agoradb.transactions.Answers;

/** Keeps a site's {@link Directory}: of the whole catalog in a small federation, and of its {@link Interests} in a large one. */
final class DirectoryCache {
    private static final Duration DEADLINE = Duration.ofSeconds(3);

    /** In a small federation, a statement that finds the cache older than this has it refreshed, without waiting. */
    private static final Duration STATISTICS_LIFE = Duration.ofSeconds(2);

    private record Cached(long begun, Directory directory) {}

    final Interests interests;

    private final SiteId self;
    private final Peers peers;
    private final Locator locator;
    private final Ticker ticker;

    /** Counts refreshes begun and notices received, to tell which came first. */
    private final AtomicLong events = new AtomicLong();

    private final AtomicLong lastNotice = new AtomicLong(events.incrementAndGet());
    private volatile long lastAsked;
    private volatile Cached cached = new Cached(0, new Directory(Map.of(), Set.of(), Optional.empty(), 0));

    DirectoryCache(SiteId self, Peers peers, Locator locator, Ticker ticker) {
        this.self = self;
        this.peers = peers;
        this.locator = locator;
        this.ticker = ticker;
        this.interests = new Interests(ticker);
        this.lastAsked = ticker.read();
    }

    Directory directory() {
        return cached.directory();
    }

    void outdate() {
        lastNotice.accumulateAndGet(events.incrementAndGet(), Math::max);
    }

    boolean isOutdated() {
        return cached.begun() < lastNotice.get();
    }

    boolean isFresherThan(Duration age) {
        return !isOutdated() && ticker.read() - lastAsked < age.toNanos();
    }

    /** Asks again about all that it keeps. */
    void refresh() {
        if (locator.isSmall()) {
            Answers.await(askAll());
            return;
        }
        long begun = events.incrementAndGet();
        Set<Topic> kept = interests.all();
        kept.removeIf(Topic::isWide);
        if (!kept.isEmpty()) {
            canvass(kept, List.of());
        }
        synchronized (this) {
            keep(new Cached(begun, directory()));
        }
    }

    void refreshIfOld() {
        if (ticker.read() - lastAsked > STATISTICS_LIFE.toNanos()) {
            var unused = askAll();
        }
    }

    /** Brings at least some topics up to date, asking {@code also} those sites, and gives the sites that answered. */
    Set<SiteId> refresh(Set<Topic> topics, Collection<SiteId> also) {
        if (locator.isSmall()) {
            refresh();
            return directory().answered();
        }
        interests.borrow(topics);
        return Set.copyOf(canvass(topics, also).answers.keySet());
    }

    /** Forgets what was asked about a while ago, and is not followed. */
    synchronized void tidy() {
        if (interests.expire()) {
            replace(directory().listings(), directory().answered());
        }
    }

    CataloguingGrpc.CataloguingStub stub(SiteId site) {
        return CataloguingGrpc.newStub(peers.channel(site)).withDeadlineAfter(DEADLINE);
    }

    private CompletableFuture<?> askAll() {
        lastAsked = ticker.read();
        long begun = events.incrementAndGet();
        Directory before = directory();
        Map<SiteId, Listing> answers = new ConcurrentHashMap<>();
        List<CompletableFuture<Void>> calls = locator.sitesUp().stream()
                .map(site -> ask(site, before.listing(site), Set.of())
                        .thenAccept(answer -> answer.ifPresent(listing -> answers.put(site, listing))))
                .toList();
        return Answers.all(calls).thenRun(() -> {
            Map<SiteId, Listing> listings = new TreeMap<>(before.listings());
            listings.putAll(answers);
            keep(new Cached(begun, new Directory(listings, answers.keySet(), Optional.of(directory()), begun)));
        });
    }

    @CanIgnoreReturnValue
    private Canvass canvass(Set<Topic> topics, Collection<SiteId> also) {
        Directory before = directory();
        Canvass canvass = new Canvass(
                topics,
                locator,
                (site, wanted) -> ask(site, before.listing(site).about(wanted), wanted));
        canvass.complete(
                Streams.concat(Stream.of(self), locator.witnesses().stream(), also.stream())
                        .toList(),
                before,
                interests.followed());
        interests.borrow(Sets.difference(canvass.topics, topics));
        synchronized (this) {
            Map<SiteId, Listing> listings = new TreeMap<>(directory().listings());
            canvass.answers.forEach((site, answer) ->
                    listings.put(site, directory().listing(site).replacing(canvass.topics, answer)));
            replace(
                    listings,
                    Sets.union(Sets.difference(directory().answered(), canvass.asked), canvass.answers.keySet()));
        }
        return canvass;
    }

    /** A site with nothing to say stays while another names it, since its silence denies that. */
    private synchronized void replace(Map<SiteId, Listing> listings, Set<SiteId> answered) {
        Set<Topic> wanted = interests.all();
        Map<SiteId, Listing> kept = new TreeMap<>(Maps.transformValues(listings, listing -> listing.about(wanted)));
        Set<SiteId> named = kept.values().stream().flatMap(Listing::sitesNamed).collect(Collectors.toSet());
        kept.entrySet().removeIf(entry -> entry.getValue().equals(Listing.EMPTY) && !named.contains(entry.getKey()));
        cached = new Cached(
                cached.begun(),
                new Directory(
                        kept,
                        Set.copyOf(Sets.intersection(answered, kept.keySet())),
                        Optional.of(directory()),
                        events.incrementAndGet()));
    }

    private CompletableFuture<Optional<Listing>> ask(SiteId site, Listing known, Set<Topic> topics) {
        ListingRequest request = known.request().toBuilder()
                .addAllTopics(topics.stream().map(Topic::encode).toList())
                .build();
        return Answers.<ListingSpec>from(site, answer -> stub(site).describe(request, answer))
                .thenApply(answer -> Optional.of(known.updated(answer)))
                .exceptionally(silent -> Optional.empty());
    }

    private synchronized void keep(Cached fresh) {
        if (fresh.begun() > cached.begun()) {
            cached = fresh;
        }
    }
}
