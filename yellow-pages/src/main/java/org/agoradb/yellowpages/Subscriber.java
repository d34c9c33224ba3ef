package org.agoradb.yellowpages;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Batch;
import org.agoradb.proto.Bulletin;
import org.agoradb.proto.PagesEntry;
import org.agoradb.proto.Renewal;
import org.agoradb.proto.Renewed;
import org.jspecify.annotations.Nullable;

/** This site's dealings with one backbone server at a time: it renews there, and takes the batches that are pushed to it. */
final class Subscriber {
    static final int RENEWS_EVERY = 2;
    static final Duration DEADLINE = Duration.ofSeconds(3);

    /** A server that has failed is the last to be tried for so many beats. */
    private static final int SHUNNED_FOR = 10;

    private final Directory directory;
    private final Calls calls;
    private final Clippings clippings;
    private final PagesConfig config;
    private final Map<SiteId, Long> failedAt = new HashMap<>();
    private Set<Rule> followed = Set.of();
    private long beats;

    /** The size that the range of neighbours was chosen for. */
    private int reckoned;

    /** What is known to be at the server that was last renewed with. */
    private static final class Standing {
        final SiteId server;
        long edition;
        long sequence;

        @Nullable
        Set<Rule> rules;

        boolean pushed;
        int renewing;

        Standing(SiteId server) {
            this.server = server;
        }
    }

    private @Nullable Standing standing;
    private boolean served;

    Subscriber(Directory directory, Calls calls, Clippings clippings, PagesConfig config) {
        this.directory = directory;
        this.calls = calls;
        this.clippings = clippings;
        this.config = config;
    }

    /** Gives whether a renewal is due. */
    synchronized boolean tick() {
        beats++;
        failedAt.values().removeIf(at -> beats - at > SHUNNED_FOR);
        return standing == null || (standing.renewing == 0 && (beats % RENEWS_EVERY == 0 || !served));
    }

    /** Whether the last renewal was taken. */
    synchronized boolean isServed() {
        return served;
    }

    /** Whether the clippings are what a server that is up has selected. */
    synchronized boolean isCurrent() {
        return served && standing != null && standing.pushed && rules().equals(standing.rules);
    }

    synchronized void follow(Set<Rule> rules) {
        followed = rules;
    }

    synchronized Set<Rule> rules() {
        Set<Rule> rules = new LinkedHashSet<>();
        if (directory.isSmall()) {
            rules.add(Rule.EVERYTHING);
        } else {
            rules.add(neighbourhood());
            rules.add(
                    Rule.of(new Condition.Is(Attributes.BUYER, directory.self().name())));
            rules.add(Rule.of(
                    new Condition.Is(Attributes.HELD_BY, directory.self().name())));
        }
        rules.addAll(config.rules());
        rules.addAll(followed);
        return rules;
    }

    /** The servers worth asking, the best first. */
    synchronized List<SiteId> servers() {
        return Servers.inOrderFor(directory.self(), directory.servers()).stream()
                .filter(server -> directory.isUp(server) && !failedAt.containsKey(server))
                .toList();
    }

    synchronized void failed(SiteId server) {
        failedAt.put(server, beats);
    }

    /** It fails only if the federation will not have this site. */
    CompletableFuture<?> renew(Bulletin bulletin) {
        Renewal.Builder renewal = Renewal.newBuilder()
                .setFederation(directory.membership().federation())
                .setListing(directory.membership().own().toBuilder()
                        .setEdition(bulletin.getEdition())
                        .clearFavoured());
        Set<Rule> rules = rules();
        Standing at = begin(renewal, bulletin, rules);
        return at == null
                ? completedFuture(null)
                : calls.<Renewed>make(
                                at.server,
                                () -> directory.address(at.server),
                                DEADLINE,
                                (stub, answer) -> stub.renew(renewal.build(), answer))
                        .handle((answer, failure) -> {
                            end(at, renewal.hasSubscription() ? rules : null, answer);
                            AgoraException refusal = failure == null ? null : Failures.fromStatus(failure, at.server);
                            if (refusal != null && refusal.is(Problem.NOT_A_MEMBER)) {
                                throw refusal;
                            }
                            return null;
                        });
    }

    /** Gives the addresses of the sites that have started since they were last heard of. */
    synchronized List<String> take(Batch batch) {
        if (standing == null
                || !standing.server.name().equals(batch.getServer())
                || batch.getSequence() <= standing.sequence
                || !(standing.pushed || batch.getWhole())) {
            throw Problem.NOT_SERVING.with("expecting no such batch from " + batch.getServer());
        }
        standing.sequence = batch.getSequence();
        standing.pushed = true;
        boolean small = directory.isSmall();
        clippings.take(batch, !small);
        List<String> started = new ArrayList<>();
        if (!small) {
            directory.offering(clippings.offeringTo(directory.self()));
            directory.changeOthers(others -> batch.getEntriesList().stream()
                    .map(PagesEntry::getListing)
                    .filter(listing ->
                            !listing.getSite().equals(directory.self().name()))
                    .forEach(listing -> {
                        if (others.hear(listing)) {
                            started.add(listing.getAddress());
                        } else if (listing.getDown()) {
                            others.reported(listing);
                        }
                    }));
        }
        return started;
    }

    private synchronized @Nullable Standing begin(Renewal.Builder renewal, Bulletin bulletin, Set<Rule> rules) {
        // With none worth asking, the one that failed longest ago is tried again.
        Optional<SiteId> server = servers().stream()
                .findFirst()
                .or(() -> directory.servers().stream()
                        .min(Comparator.comparing(each -> failedAt.getOrDefault(each, Long.MIN_VALUE))));
        if (server.isEmpty()) {
            served = false;
            return null;
        }
        if (standing == null || !standing.server.equals(server.get())) {
            standing = new Standing(server.get());
        }
        if (standing.edition != bulletin.getEdition()) {
            renewal.setBulletin(bulletin);
        }
        if (!rules.equals(standing.rules)) {
            renewal.getSubscriptionBuilder()
                    .setAfresh(standing.rules == null)
                    .addAllRules(rules.stream().map(Rule::encode).toList());
        }
        standing.renewing++;
        return standing;
    }

    private synchronized void end(Standing at, @Nullable Set<Rule> sent, @Nullable Renewed answer) {
        at.renewing--;
        served = answer != null && answer.getServing();
        if (answer == null || !answer.getServing()) {
            failed(at.server);
            at.rules = null;
        } else {
            failedAt.remove(at.server);
            at.edition = answer.getEdition();
            at.rules = !answer.getSubscribed() ? null : sent == null ? at.rules : sent;
        }
        if (answer != null && (answer.getSettled() || !answer.getServing())) {
            directory.told(answer.getCensus(), answer.getServersList());
        }
    }

    /**
     * A range that has nothing to do with this site's own position, so that news spreads far in a few steps from neighbour to
     * neighbour. It is redrawn only when the federation has grown by a quarter.
     */
    private Rule neighbourhood() {
        int census = directory.census();
        reckoned = census > reckoned + reckoned / 4 ? census : reckoned;
        double centre = Facts.position(new SiteId("around " + directory.self()));
        double width = Math.min(1, (double) config.neighbours() / reckoned);
        double least = Math.max(0, Math.min(1 - width, centre - width / 2));
        return Rule.of(new Condition.Within(Facts.POSITION, least, least + width));
    }
}
