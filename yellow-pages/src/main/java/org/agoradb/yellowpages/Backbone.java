package org.agoradb.yellowpages;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Batch;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Listings;
import org.agoradb.proto.Renewal;
import org.agoradb.proto.Renewed;
import org.agoradb.proto.Replica;
import org.agoradb.proto.Replicated;
import org.agoradb.proto.SearchRequest;
import org.agoradb.proto.SearchResult;
import org.agoradb.storage.Records;
import org.jspecify.annotations.Nullable;

/** This site's part in the backbone: it runs a {@link Server} while it is one of them, and sends what that wants sent. */
final class Backbone {
    private static final String SITES = "registry";
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    /** A site that is no longer a server goes on for so many beats, to hand over what it knows and to send sites on. */
    private static final int LINGERS = 15;

    private static final int STORES_EVERY = 10;
    private static final int ELDERS_SOUGHT = 3;

    private final Directory directory;
    private final Calls calls;
    private final Records records;
    private final RandomGenerator random;
    private final AtomicLong batches;
    private @Nullable Server server;
    private final Map<SiteId, CompletableFuture<?>> replicas = new ConcurrentHashMap<>();
    private CompletableFuture<Boolean> nextBeat = new CompletableFuture<>();
    private long beats;
    private long servedAt;

    Backbone(Directory directory, Calls calls, Records records, RandomGenerator random) {
        this.directory = directory;
        this.calls = calls;
        this.records = records;
        this.random = random;
        this.batches = new AtomicLong(directory.membership().own().getStart() << Integer.SIZE);
    }

    void beat() {
        CompletableFuture<Boolean> ended;
        long beat;
        synchronized (this) {
            beat = ++beats;
            server = beats - servedAt > LINGERS ? null : server;
            ended = nextBeat;
            nextBeat = new CompletableFuture<>();
        }
        ended.complete(true);
        server().ifPresent(serving -> {
            serving.tick(Optional.of(directory).filter(Directory::isSmall).map(Directory::serverListings));
            var unused = replicate(serving, beat % Subscriber.RENEWS_EVERY == 0);
            push(serving);
            if (beat % STORES_EVERY == 0 && !directory.isSmall()) {
                serving.takeChange()
                        .ifPresent(all -> records.put(
                                SITES,
                                Listings.newBuilder()
                                        .addAllListings(all)
                                        .build()
                                        .toByteString()));
                seekElders(serving);
            }
        });
    }

    /** New advertisements go to the other servers before they are confirmed, so that a search anywhere finds them. */
    CompletableFuture<Renewed> renew(Renewal renewal) {
        Optional<Server> serving = server();
        if (serving.isEmpty()) {
            return completedFuture(Renewed.newBuilder()
                    .addAllServers(directory.serverListings())
                    .build());
        }
        Renewed answer = serving.get().renew(renewal);
        if (!renewal.hasBulletin()) {
            return completedFuture(answer);
        }
        // A replica that is already on its way lacks them, and must arrive before the next can go.
        CompletableFuture<?> told =
                replicate(serving.get(), false).thenCompose(earlier -> replicate(serving.get(), false));
        return unlessSlow(told).thenApply(done -> answer);
    }

    /** Completes with the work, or at the next beat, so that a slow server makes no site give up on this one. */
    private synchronized CompletableFuture<?> unlessSlow(CompletableFuture<?> work) {
        return work.isDone() ? work : CompletableFuture.anyOf(work, nextBeat);
    }

    Replicated replicate(Replica replica) {
        return server().map(serving -> serving.replicate(replica)).orElse(Replicated.getDefaultInstance()).toBuilder()
                .addAllServers(directory.serverListings())
                .build();
    }

    SearchResult search(SearchRequest request) {
        return server().orElseThrow(() -> Problem.NOT_SERVING.with("no backbone server"))
                .search(request);
    }

    private synchronized Optional<Server> server() {
        if (directory.servers().contains(directory.self())) {
            servedAt = beats;
            if (server == null) {
                List<Listing> remembered = new ArrayList<>(directory.known());
                records.get(SITES)
                        .ifPresent(stored -> remembered.addAll(
                                Records.parse(Listings.parser(), stored).getListingsList()));
                server = new Server(directory.self(), random.nextLong() | 1, remembered, directory.serverListings());
            }
        }
        return Optional.ofNullable(server);
    }

    /** Completes when the servers that are up have answered all that is on its way to them, or failed to. */
    private CompletableFuture<?> replicate(Server serving, boolean regardless) {
        serving.dueReplicas(regardless)
                .forEach((other, replica) -> replicas.put(
                        other,
                        send(other, () -> serving.address(other), replica)
                                .handle((answer, failure) -> Optional.ofNullable(answer))
                                .thenAccept(answer -> serving.replicated(other, answer))));
        replicas.values().removeIf(CompletableFuture::isDone);
        return CompletableFuture.allOf(
                Maps.filterKeys(Map.copyOf(replicas), directory::isUp).values().toArray(CompletableFuture[]::new));
    }

    private void seekElders(Server serving) {
        List<Listing> lost = new ArrayList<>(serving.lostElders());
        for (int sought = 0; sought < ELDERS_SOUGHT && !lost.isEmpty(); sought++) {
            Listing elder = lost.remove(random.nextInt(lost.size()));
            var unused = send(new SiteId(elder.getSite()), elder::getAddress, Replica.newBuilder())
                    .thenAccept(answer -> serving.found(answer.getServersList()));
        }
    }

    private CompletableFuture<Replicated> send(SiteId other, Supplier<String> address, Replica.Builder replica) {
        replica.setFederation(directory.membership().federation())
                .setServer(directory.membership().own());
        return calls.make(other, address, DEADLINE, (stub, answer) -> stub.replicate(replica.build(), answer));
    }

    private void push(Server serving) {
        serving.dueBatches().forEach((subscriber, batch) -> {
            batch.setFederation(directory.membership().federation())
                    .setServer(directory.self().name())
                    .setSequence(batches.incrementAndGet());
            var unused = calls.<Batch.Taken>make(
                            subscriber.site,
                            () -> serving.address(subscriber.site),
                            DEADLINE,
                            (stub, answer) -> stub.push(batch.build(), answer))
                    .whenComplete((taken, failure) -> serving.pushed(subscriber, failure == null));
        });
    }
}
