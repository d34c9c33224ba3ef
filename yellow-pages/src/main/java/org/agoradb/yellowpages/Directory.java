package org.agoradb.yellowpages;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Listings;
import org.agoradb.storage.Records;
import org.jspecify.annotations.Nullable;

/**
 * The sites that this one knows: all of a small federation, and a bounded few of a large one. It keeps them durably, so
 * that after a restart it needs no one site to be up.
 */
public final class Directory {
    private static final String LISTINGS = "listings";

    /** What is asked for on every statement's path, worked out once for each change. */
    private record View(
            long version,
            Listing own,
            List<Member> members,
            List<SiteId> up,
            List<Listing> servers,
            List<SiteId> serverNames) {}

    private final SiteId self;
    private final int smallUpTo;
    private final Records records;
    private final Acquaintances others = new Acquaintances();
    private final Hearsay hearsay = new Hearsay();
    private volatile Consumer<SiteId> lookUp = site -> {};
    private final Membership membership;

    /** Zero while the federation is small. It never becomes small again. */
    private int census;

    /** Of a large federation, as one of them last said. */
    private List<SiteId> servers;

    private Set<SiteId> offering = Set.of();
    private @Nullable View view;

    /** A site that belongs to no federation yet, and that is not to join one, founds one. */
    Directory(SiteId self, String address, boolean joins, PagesConfig config, Surroundings world) {
        this.self = self;
        this.smallUpTo = config.smallUpTo();
        this.records = world.records();
        Listings stored = records.get(LISTINGS)
                .map(record -> Records.parse(Listings.parser(), record))
                .orElse(Listings.getDefaultInstance());
        membership = new Membership(
                Listing.newBuilder()
                        .setSite(self.name())
                        .setAddress(address)
                        .setRole(config.role())
                        .build(),
                stored,
                joins,
                world);
        census = stored.getCensus();
        // A site that is to be a server is one at once, since there may be no other left to appoint it.
        servers = Stream.concat(
                        stored.getServersList().stream().map(SiteId::new),
                        Stream.of(self).filter(site -> config.role() == Listing.Role.ALWAYS && !isSmall()))
                .distinct()
                .toList();
        stored.getListingsList().stream()
                .skip(1)
                .forEach(
                        listing -> others.hear(listing.toBuilder().setDown(true).build()));

        store();
    }

    public SiteId self() {
        return self;
    }

    public boolean isFounder() {
        return membership.isFounder();
    }

    /** Whether every site knows every other. */
    public synchronized boolean isSmall() {
        return census == 0;
    }

    /** The sites that this one knows, itself too, by name. */
    public List<Member> members() {
        return view().members;
    }

    /** Of the sites that this one knows. */
    public List<SiteId> sitesUp() {
        return view().up;
    }

    public synchronized List<SiteId> servers() {
        return isSmall() ? view().serverNames : servers;
    }

    public synchronized boolean knows(SiteId site) {
        return site.equals(self) || others.listing(site).isPresent();
    }

    /** In a large federation, a stranger is taken to be up until it is called. */
    public synchronized boolean isUp(SiteId site) {
        return site.equals(self)
                || others.listing(site)
                        .or(() -> hearsay.of(site))
                        .map(listing -> !listing.getDown())
                        .orElse(!isSmall());
    }

    /** Of a site that is up, or is taken to be. */
    public synchronized OptionalDouble load(SiteId site) {
        Optional<Listing> listing = site.equals(self) ? Optional.of(membership.own()) : others.listing(site);
        return isUp(site) ? OptionalDouble.of(listing.map(Listing::getLoad).orElse(0.0)) : OptionalDouble.empty();
    }

    /** For a call that is about to be made. A stranger is looked up, which waits for a server, and is known from then on. */
    public String address(SiteId site) {
        return use(site)
                .or(() -> {
                    lookUp.accept(site);
                    return use(site);
                })
                .orElseThrow(() -> Problem.UNREACHABLE.with(site, "it is not in the yellow pages of " + self));
    }

    void lookUpWith(Consumer<SiteId> search) {
        lookUp = search;
    }

    /** Brings a known site up to date, and notes a stranger in case it is called. */
    synchronized void overhear(Listing listing) {
        if (others.listing(new SiteId(listing.getSite())).isPresent()) {
            others.hear(listing);
        } else if (!listing.getSite().equals(self.name())) {
            hearsay.add(listing);
        }
    }

    Membership membership() {
        return membership;
    }

    Hearsay hearsay() {
        return hearsay;
    }

    synchronized <T> T withOthers(Function<Acquaintances, T> reading) {
        return reading.apply(others);
    }

    synchronized void changeOthers(Consumer<Acquaintances> change) {
        change.accept(others);
    }

    synchronized int census() {
        return census;
    }

    synchronized List<Listing> known() {
        return others.listings();
    }

    List<Listing> serverListings() {
        return view().servers;
    }

    /** The sites whose advertisements hold an offer that this site could use. */
    synchronized void offering(Set<SiteId> sites) {
        offering = sites;
        view = null;
    }

    /** What this site says in gossip. In a large federation that is only its own listing, unless it is {@code guiding} a newcomer. */
    synchronized Listings listings(boolean guiding) {
        Listings.Builder all =
                Listings.newBuilder().setFederation(membership.federation()).addListings(membership.own());
        if (isSmall()) {
            return all.addAllListings(others.listings()).build();
        }
        all.setCensus(census);
        if (guiding) {
            serverListings().forEach(server -> all.addListings(server).addServers(server.getSite()));
        }
        return all.build();
    }

    /** Takes in what another site says, and returns the addresses of the sites that have started since last heard. */
    synchronized List<String> merge(Listings heard) {
        boolean joining = membership.admit(heard, others);
        List<SiteId> named = heard.getServersList().stream()
                .map(SiteId::new)
                .limit(Servers.MOST)
                .toList();
        // Of two ordinary sites' lists either may be the older, so a lost site tries both.
        boolean grown = !servers.containsAll(named);
        List<String> started = new ArrayList<>();
        for (Listing listing : heard.getListingsList()) {
            SiteId site = new SiteId(listing.getSite());
            if (!site.equals(self)
                    && (isSmall()
                            || named.contains(site)
                            || others.listing(site).isPresent())
                    && others.hear(listing)) {
                started.add(listing.getAddress());
            }
        }
        others.spoke(heard.getListings(0));
        if (grown) {
            grow(
                    heard.getCensus(),
                    Stream.concat(named.stream(), servers.stream())
                            .distinct()
                            .limit(2 * Servers.MOST)
                            .toList());
        } else if (isSmall() && others.size() >= smallUpTo && !servers().isEmpty()) {
            grow(others.size() + 1, servers());
        }
        if (joining || grown || !started.isEmpty()) {
            store();
        }
        return started;
    }

    /** Takes a server's word on the size of a large federation, and on who its servers are. */
    synchronized void told(int count, List<Listing> backbone) {
        if (backbone.isEmpty() || isSmall()) {
            return;
        }
        backbone.stream()
                .filter(server -> !server.getSite().equals(self.name()))
                .forEach(others::hear);
        List<SiteId> before = servers;
        grow(
                count,
                backbone.stream().map(server -> new SiteId(server.getSite())).toList());
        if (!servers.equals(before)) {
            store();
        }
    }

    synchronized Member member(Listing listing) {
        SiteId site = new SiteId(listing.getSite());
        boolean hasOffer = isSmall() ? listing.getFavouredList().contains(self.name()) : offering.contains(site);
        return new Member(
                site, listing.getAddress(), !listing.getDown(), listing.getLoad(), listing.getContractor(), hasOffer);
    }

    synchronized void store() {
        Listings.Builder all = Listings.newBuilder()
                .setFederation(membership.federation())
                .setCensus(census)
                .addListings(membership.own().toBuilder().clearDown())
                .addAllListings(others.listings());
        servers.forEach(server -> all.addServers(server.name()));
        records.put(LISTINGS, all.build().toByteString());
    }

    private void grow(int count, List<SiteId> backbone) {
        census = Math.max(Math.max(1, census), count);
        servers = backbone;
        view = null;
    }

    private synchronized Optional<String> use(SiteId site) {
        if (!isSmall() && others.listing(site).isEmpty()) {
            hearsay.of(site).ifPresent(others::hear);
        }
        return others.use(site);
    }

    private synchronized View view() {
        Listing own = membership.own();
        if (view == null || view.version != others.version() || !view.own.equals(own)) {
            List<Listing> all =
                    Stream.concat(Stream.of(own), others.listings().stream()).toList();
            List<Member> members = all.stream()
                    .map(this::member)
                    .sorted(comparing(Member::site))
                    .toList();
            List<Listing> backbone = isSmall()
                    ? Servers.among(all)
                    : servers.stream()
                            .flatMap(server -> server.equals(self) ? Stream.of(own) : others.listing(server).stream())
                            .toList();
            view = new View(
                    others.version(),
                    own,
                    members,
                    members.stream().filter(Member::up).map(Member::site).toList(),
                    backbone,
                    backbone.stream()
                            .map(server -> new SiteId(server.getSite()))
                            .toList());
        }
        return view;
    }
}
