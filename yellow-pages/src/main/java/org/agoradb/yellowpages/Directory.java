package org.agoradb.yellowpages;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Listings;
import org.agoradb.storage.Records;

/** The listings that this site has. It keeps them durably, so that after a restart it needs no one site to be up. */
public final class Directory {
    static final Duration SILENCE = Duration.ofSeconds(10);

    private static final String LISTINGS = "listings";
    private static final String FOUNDER = "founder";
    private static final Comparator<Listing> AGE =
            Comparator.comparingLong(Listing::getStart).thenComparingLong(Listing::getBeat);

    private record Entry(Listing listing, long heardAt) {}

    private final SiteId self;
    private final Records records;
    private final Ticker ticker;
    private final Map<SiteId, Entry> others = new TreeMap<>();
    private Listing own;
    private String federation;

    /** A site that belongs to no federation yet, and that is not to join one, founds one. */
    public Directory(SiteId self, String address, boolean joins, Records records, Ticker ticker) {
        this.self = self;
        this.records = records;
        this.ticker = ticker;
        Listings stored = records.get(LISTINGS)
                .map(Directory::parse)
                .orElseGet(() -> Listings.newBuilder()
                        .addListings(Listing.newBuilder()
                                .setSite(self.name())
                                .setIdentity(UUID.randomUUID().toString()))
                        .build());
        Listing last = stored.getListings(0);
        federation = stored.getFederation();
        if (!federation.isEmpty() && !last.getSite().equals(self.name())) {
            throw Problem.CANNOT_START.with(
                    "this folder holds the data of site " + last.getSite() + ", which cannot be renamed " + self);
        }
        own = last.toBuilder()
                .setSite(self.name())
                .setAddress(address)
                .setStart(last.getStart() + 1)
                .build();
        stored.getListingsList().stream()
                .skip(1)
                .forEach(listing -> put(listing.toBuilder().setDown(true).build()));
        if (federation.isEmpty() && !joins) {
            federation = UUID.randomUUID().toString();
            records.put(FOUNDER, ByteString.copyFromUtf8(federation));
        }
        store();
    }

    public SiteId self() {
        return self;
    }

    public synchronized boolean isFounder() {
        return records.get(FOUNDER).equals(Optional.of(ByteString.copyFromUtf8(federation)));
    }

    /** Every site, this one too, by name. */
    public synchronized List<Member> members() {
        return listings().getListingsList().stream()
                .map(listing -> new Member(
                        new SiteId(listing.getSite()),
                        listing.getAddress(),
                        !listing.getDown(),
                        listing.getLoad(),
                        listing.getContractor(),
                        listing.getFavouredList().contains(self.name())))
                .sorted(comparing(Member::site))
                .toList();
    }

    public List<SiteId> sitesUp() {
        return members().stream().filter(Member::up).map(Member::site).toList();
    }

    public synchronized String address(SiteId site) {
        Entry entry = others.get(site);
        if (entry == null) {
            throw Problem.UNREACHABLE.with(site, "it is not in the yellow pages of " + self);
        }
        return entry.listing().getAddress();
    }

    synchronized boolean hasJoined() {
        return !federation.isEmpty();
    }

    synchronized void beat(double load, boolean contractor, List<SiteId> favoured) {
        own = own.toBuilder()
                .setBeat(own.getBeat() + 1)
                .setLoad(load)
                .setContractor(contractor)
                .clearFavoured()
                .addAllFavoured(favoured.stream().map(SiteId::name).toList())
                .build();
    }

    synchronized void leave() {
        own = own.toBuilder().setBeat(own.getBeat() + 1).setDown(true).build();
    }

    /** Takes a site to be down until a newer beat of its own is heard. */
    synchronized void unreachable(SiteId site) {
        put(requireNonNull(others.get(site)).listing().toBuilder().setDown(true).build());
    }

    synchronized Listings listings() {
        Listings.Builder all = Listings.newBuilder().setFederation(federation).addListings(own);
        for (Entry entry : others.values()) {
            boolean silent = ticker.read() - entry.heardAt() > SILENCE.toNanos();
            all.addListings(silent ? entry.listing().toBuilder().setDown(true).build() : entry.listing());
        }
        return all.build();
    }

    /** Takes in what another site says, and returns the addresses of the sites that have started since last heard. */
    synchronized List<String> merge(Listings heard) {
        admit(heard);
        boolean joining = !hasJoined();
        if (joining) {
            federation = heard.getFederation();
        }
        List<String> started = new ArrayList<>();
        for (Listing listing : heard.getListingsList()) {
            Entry known = others.get(new SiteId(listing.getSite()));
            if (listing.getSite().equals(self.name()) || (known != null && !supersedes(listing, known.listing()))) {
                continue;
            }
            if (known == null || listing.getStart() > known.listing().getStart()) {
                started.add(listing.getAddress());
            }
            put(listing);
        }
        // A site that speaks for itself is up, even if it has not beaten since it was taken to be down.
        Listing sender = heard.getListings(0);
        Entry last = others.get(new SiteId(sender.getSite()));
        if (last != null && last.listing().getDown() && AGE.compare(sender, last.listing()) == 0) {
            put(sender);
        }
        if (joining || !started.isEmpty()) {
            store();
        }
        return started;
    }

    private void admit(Listings heard) {
        if (heard.getListingsCount() == 0) {
            throw Problem.MALFORMED_MESSAGE.with("gossip without its sender's listing");
        }
        Listing sender = heard.getListings(0);
        if (!hasJoined() && heard.getFederation().isEmpty()) {
            throw Problem.NOT_SERVING.with("still joining a federation itself");
        }
        if (hasJoined()
                && !heard.getFederation().isEmpty()
                && !heard.getFederation().equals(federation)) {
            throw Problem.NOT_A_MEMBER.with(sender.getSite() + " and " + self + " belong to different federations");
        }
        Entry known = others.get(new SiteId(sender.getSite()));
        Listing namesake = sender.getSite().equals(self.name()) ? own : known == null ? sender : known.listing();
        if (!namesake.getIdentity().equals(sender.getIdentity())) {
            throw Problem.NOT_A_MEMBER.with(
                    "the federation already has a site named " + sender.getSite() + ", at " + namesake.getAddress());
        }
    }

    private static boolean supersedes(Listing heard, Listing known) {
        return heard.getIdentity().equals(known.getIdentity()) && AGE.compare(heard, known) > 0;
    }

    private void put(Listing listing) {
        others.put(new SiteId(listing.getSite()), new Entry(listing, ticker.read()));
    }

    private void store() {
        records.put(
                LISTINGS,
                listings().toBuilder()
                        .setListings(0, own.toBuilder().clearDown())
                        .build()
                        .toByteString());
    }

    private static Listings parse(ByteString stored) {
        try {
            return Listings.parseFrom(stored);
        } catch (InvalidProtocolBufferException e) {
            throw Problem.STORAGE_FAILED.with("the list of sites is damaged").causedBy(e);
        }
    }
}
