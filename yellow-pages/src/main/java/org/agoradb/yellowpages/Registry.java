package org.agoradb.yellowpages;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.primitives.Ints;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Bulletin;
import org.agoradb.proto.Listing;
import org.agoradb.proto.PagesEntry;

/** Every site's listing and advertisements, as one backbone server has them. Ages are in beats. */
final class Registry {
    /** Advertisements are withdrawn when their site has not renewed them for so long. */
    static final int LIFE = 60;

    /** A site is down when the server that it renews with has heard nothing for so long. */
    static final int SILENCE = 6;

    /** A renewal that changes nothing is passed on to the other servers this often. */
    private static final int PASSED_ON_EVERY = 10;

    static final int MOST_SITES = 100_000;

    /** How a listing came. */
    enum Source {
        RENEWAL,
        /** Another server's own, which it sends as often as a site renews. */
        SERVER,
        REPLICA
    }

    interface Listener {
        /** Its address, state or load has changed. */
        void relisted(SiteId site);

        void advertised(SiteId site, List<AdvertisementIndex.Indexed> advertisements);

        /** The other servers should hear of it. */
        void passOn(SiteId site, boolean withBulletin);
    }

    private static final class Entry {
        Listing listing;
        Bulletin bulletin = Bulletin.getDefaultInstance();
        Source source = Source.REPLICA;
        long heardAt;
        long passedOnAt;

        Entry(Listing listing) {
            this.listing = listing;
        }
    }

    private final NavigableMap<SiteId, Entry> entries = new TreeMap<>();
    private final AdvertisementIndex index = new AdvertisementIndex();
    private final Listener listener;
    private long now;
    private boolean changed;

    Registry(Listener listener) {
        this.listener = listener;
    }

    /** Refuses a site that takes another's name. */
    void renew(Listing listing, Optional<Bulletin> bulletin) {
        SiteId site = new SiteId(listing.getSite());
        Entry before = entries.get(site);
        if (before != null) {
            Membership.requireSame(before.listing, listing);
        }
        boolean passOn = before == null
                || before.source != Source.RENEWAL
                || now - before.passedOnAt >= PASSED_ON_EVERY
                || differs(before.listing, listing);
        Entry entry =
                before == null || Acquaintances.AGE.compare(listing, before.listing) >= 0 ? list(listing) : before;
        entry.source = Source.RENEWAL;
        entry.heardAt = now;
        boolean published = bulletin.isPresent() && publish(site, entry, bulletin.get());
        if (passOn || published) {
            entry.passedOnAt = now;
            listener.passOn(site, published);
        }
    }

    /** Gives false if the entry came without a bulletin that is needed. */
    boolean merge(PagesEntry heard, Source source) {
        Listing listing = heard.getListing();
        SiteId site = new SiteId(listing.getSite());
        Entry entry = entries.get(site);
        if (entry != null && !entry.listing.getIdentity().equals(listing.getIdentity())) {
            return true;
        }
        int newer = entry == null ? 1 : Acquaintances.AGE.compare(listing, entry.listing);
        if (entry == null || newer > 0) {
            entry = list(listing);
            entry.source = source;
            entry.heardAt = now - Math.max(0, heard.getAgeSeconds());
        } else if (newer == 0 && listing.getDown() && heard.getFirstHand() && entry.source == Source.REPLICA) {
            list(listing);
        }
        if (heard.hasBulletin() && now - entry.heardAt < LIFE) {
            publish(site, entry, heard.getBulletin());
        }
        return entry.bulletin.getEdition() >= entry.listing.getEdition() || now - entry.heardAt >= LIFE;
    }

    void tick() {
        now++;
        entries.forEach((site, entry) -> {
            long age = now - entry.heardAt;
            if (!entry.listing.getDown() && age >= (entry.source == Source.REPLICA ? 3 * PASSED_ON_EVERY : SILENCE)) {
                list(entry.listing.toBuilder().setDown(true).build());
                if (entry.source == Source.RENEWAL) {
                    listener.passOn(site, false);
                }
            }
            if (age >= LIFE && entry.bulletin.getEdition() != 0) {
                entry.bulletin = Bulletin.getDefaultInstance();
                listener.advertised(site, index.put(site, List.of()));
            }
        });
    }

    Optional<Listing> listing(SiteId site) {
        return Optional.ofNullable(entries.get(site)).map(entry -> entry.listing);
    }

    Collection<Listing> listings() {
        return Collections2.transform(entries.values(), entry -> entry.listing);
    }

    NavigableSet<SiteId> sites() {
        return entries.navigableKeySet();
    }

    Bulletin bulletin(SiteId site) {
        return requireNonNull(entries.get(site)).bulletin;
    }

    /** Without a bulletin. */
    PagesEntry.Builder entry(SiteId site) {
        Entry entry = requireNonNull(entries.get(site));
        return PagesEntry.newBuilder()
                .setListing(entry.listing)
                .setAgeSeconds(Ints.saturatedCast(now - entry.heardAt))
                .setFirstHand(entry.source == Source.RENEWAL);
    }

    PagesEntry entry(SiteId site, List<Advertisement> selected) {
        return entry(site)
                .setBulletin(Bulletin.newBuilder().addAllAdvertisements(selected))
                .build();
    }

    NavigableMap<SiteId, List<Advertisement>> select(Collection<Rule> rules) {
        return index.select(rules);
    }

    /** Whether a site has joined, moved or changed its role since this was last asked. */
    boolean takeChange() {
        boolean was = changed;
        changed = false;
        return was;
    }

    private Entry list(Listing listing) {
        SiteId site = new SiteId(listing.getSite());
        Entry entry = entries.get(site);
        if (entry == null) {
            if (entries.size() >= MOST_SITES) {
                throw Problem.NOT_A_MEMBER.with("a federation can have " + MOST_SITES + " sites");
            }
            entry = new Entry(listing);
            entries.put(site, entry);
            changed = true;
        }
        Listing before = entry.listing;
        entry.listing = listing;
        changed |= !before.getAddress().equals(listing.getAddress()) || before.getRole() != listing.getRole();
        if (differs(before, listing)) {
            listener.relisted(site);
        }
        return entry;
    }

    private boolean publish(SiteId site, Entry entry, Bulletin bulletin) {
        if (bulletin.getEdition() <= entry.bulletin.getEdition()) {
            return false;
        }
        entry.bulletin = bulletin;
        listener.advertised(site, index.put(site, bulletin.getAdvertisementsList()));
        return true;
    }

    /** A load counts to the nearest half, or a busy site would be news at every renewal. */
    private static boolean differs(Listing one, Listing other) {
        return one.getStart() != other.getStart()
                || one.getDown() != other.getDown()
                || one.getContractor() != other.getContractor()
                || Math.round(2 * one.getLoad()) != Math.round(2 * other.getLoad());
    }
}
