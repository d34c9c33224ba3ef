package org.agoradb.yellowpages;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.BindableService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Advertisements;
import org.agoradb.proto.Bulletin;
import org.agoradb.proto.Listing;
import org.jspecify.annotations.Nullable;

/** One site's yellow pages: its {@link Directory}, its advertisements, its subscription, and a server if it is one. */
public final class YellowPages {
    /** How often {@link #beat} should be called. */
    public static final Duration BEAT = Duration.ofSeconds(1);

    private static final int TIDIES_EVERY = 10;

    /** A rule of this site's, and how many advertisements it keeps for it. */
    public record Subscription(Rule rule, int kept) {}

    private final Directory directory;
    private final Dialer dialer;
    private final RoundTrips roundTrips = new RoundTrips();
    private final Clippings clippings;
    private final Gossip gossip;
    private final Publisher publisher;
    private final Subscriber subscriber;
    private final Searches searches;
    private final Backbone backbone;
    private volatile @Nullable Shopfront shopfront;

    /** A site that belongs to no federation yet, and that is not to join one, founds one. */
    public YellowPages(SiteId self, String address, boolean joins, PagesConfig config, Surroundings world) {
        Calls calls = new Calls(self, world.dialer());
        dialer = world.dialer();
        directory = new Directory(self, address, joins, config, world);
        clippings = new Clippings(world.records());
        gossip = new Gossip(directory, calls, world, roundTrips);
        publisher = new Publisher(directory.membership().own().getStart(), config.labels(), world.wall());
        subscriber = new Subscriber(directory, calls, clippings, config);
        searches = new Searches(directory, calls, subscriber, clippings, world.wall());
        backbone = new Backbone(directory, calls, world.records(), world.random());
        directory.lookUpWith(searches::lookUp);
    }

    public Directory directory() {
        return directory;
    }

    public Searches searches() {
        return searches;
    }

    public Introductions introductions() {
        return new Introductions(directory);
    }

    public Duration roundTrip(SiteId site) {
        return roundTrips.to(site);
    }

    /** Must come before anything else that talks to other sites. */
    public BindableService serve(Shopfront shown) {
        shopfront = shown;
        return new PagesService(
                directory,
                gossip,
                backbone,
                batch -> subscriber.take(batch).forEach(dialer::redial),
                () -> Advertisements.newBuilder()
                        .addAllFragments(shown.fragments())
                        .addAllAdvertisements(bulletin().getAdvertisementsList())
                        .build());
    }

    /** Joins the federation of the site at an address, waiting for that site if this one has never joined. */
    public void join(String address) {
        gossip.join(address);
    }

    /** Tells the sites that it knows and a server that this one is up, and waits until they have heard or failed to. */
    public void announce() {
        gossip.tell(site -> true);
        try {
            for (int tries = Math.max(1, subscriber.servers().size()); tries > 0 && !subscriber.isServed(); tries--) {
                publish().join();
            }
        } catch (CompletionException e) {
            throw Problem.CANNOT_START.with(
                    "cannot join: " + AgoraException.of(e).getMessage());
        }
    }

    /** Tells a server and the sites that are up that this one is stopping. */
    public void leave() {
        directory.membership().changeOwn(own -> own.setBeat(own.getBeat() + 1).setDown(true));
        CompletableFuture<?> renewed =
                directory.isSmall() || !subscriber.isServed() ? completedFuture(null) : publish();
        gossip.tell(site -> !site.getDown());
        renewed.handle((heard, refused) -> true).join();
        store();
    }

    /** One second's work. It waits for no other site. */
    public void beat() {
        Shopfront shown = requireNonNull(shopfront);
        List<String> favoured = directory.isSmall()
                ? directory.sitesUp().stream()
                        .filter(shown::hasOfferFor)
                        .map(SiteId::name)
                        .toList()
                : List.of();
        double load = shown.load();
        boolean contractor = shown.isContractor();
        directory
                .membership()
                .changeOwn(own -> own.setBeat(own.getBeat() + 1)
                        .setLoad(load)
                        .setContractor(contractor)
                        .clearFavoured()
                        .addAllFavoured(favoured));
        directory.changeOthers(Acquaintances::tick);
        directory.hearsay().tick();
        gossip.round(subscriber.isServed());
        if (subscriber.tick()) {
            var unused = publish();
        }
        backbone.beat();
        if (!directory.isSmall() && directory.membership().own().getBeat() % TIDIES_EVERY == 0) {
            trim();
            store();
        }
    }

    /** Renews now, and completes when the backbone has this site's present advertisements or has failed to take them. */
    public CompletableFuture<?> publish() {
        return subscriber.renew(bulletin());
    }

    /** The kept advertisements that have come, gone or changed since this was last called. None in a small federation. */
    public List<Advertisement> takeNews() {
        return clippings.takeNews();
    }

    public List<Subscription> subscriptions() {
        return subscriber.rules().stream()
                .map(rule -> new Subscription(
                        rule,
                        clippings.select(List.of(rule)).values().stream()
                                .mapToInt(List::size)
                                .sum()))
                .toList();
    }

    /** The size of all the listings, advertisements and rules that this site keeps as a subscriber, as they are sent. */
    public long bytesKept() {
        return directory.known().stream().mapToLong(Listing::getSerializedSize).sum()
                + directory.hearsay().bytes()
                + clippings.encode().getSerializedSize()
                + subscriber.rules().stream()
                        .mapToLong(rule -> rule.encode().getSerializedSize())
                        .sum();
    }

    private Bulletin bulletin() {
        Bulletin bulletin = publisher.current(requireNonNull(shopfront));
        directory.membership().changeOwn(own -> own.setEdition(Math.max(own.getEdition(), bulletin.getEdition())));
        return bulletin;
    }

    /** With no server to ask, a site that was forgotten could not be found again. */
    private void trim() {
        List<SiteId> servers = directory.servers();
        boolean current = subscriber.isCurrent();
        for (Listing forgotten : directory.withOthers(others -> others.trim(
                site -> servers.contains(site) || !clippings.of(site).isEmpty(), current))) {
            roundTrips.forget(new SiteId(forgotten.getSite()));
            dialer.release(forgotten.getAddress());
        }
    }

    /** A small federation's sites find each other by gossip, and need no clippings to start with. */
    private void store() {
        if (!directory.isSmall() && clippings.store()) {
            directory.store();
        }
    }
}
