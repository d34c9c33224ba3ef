package org.agoradb.yellowpages;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Listing;

/** The other sites that one site keeps track of, and whether each is up. Time is in beats, so its own pauses count for nothing. */
final class Acquaintances {
    static final Comparator<Listing> AGE =
            Comparator.comparingLong(Listing::getStart).thenComparingLong(Listing::getBeat);

    /** A site is down when it has left a question unanswered for so long, and nobody has brought news of it. */
    static final int SILENCE = 5;

    /** A site that is wanted is asked whether it is up, if there has been no news of it for so long. */
    private static final int DOUBTED_AFTER = 2;

    /** Calls to a site are ended after so long a silence. */
    private static final int LOST_AFTER = 8;

    /** In a large federation, a site that no rule selects is forgotten so long after it was last called. */
    private static final int CONTACT_LIFE = 120;

    private static final int MOST_CONTACTS = 256;

    private static final class Known {
        Listing listing;
        long heardAt;
        long askedAt;
        long usedAt;
        boolean asking;
        boolean wanted;

        Known(Listing listing, long now) {
            this.listing = listing;
            this.heardAt = now;
            this.usedAt = now - CONTACT_LIFE;
        }
    }

    private final Map<SiteId, Known> known = new TreeMap<>();
    private long now;

    /** Counts the changes to any listing. */
    private long version;

    long version() {
        return version;
    }

    Optional<Listing> listing(SiteId site) {
        return Optional.ofNullable(known.get(site)).map(each -> each.listing);
    }

    List<Listing> listings() {
        return known.values().stream().map(each -> each.listing).toList();
    }

    int size() {
        return known.size();
    }

    /** Takes a listing unless a newer one is known. Gives whether its site has started since it was last heard of. */
    boolean hear(Listing heard) {
        SiteId site = new SiteId(heard.getSite());
        Known old = known.get(site);
        if (old == null) {
            known.put(site, new Known(heard, now));
            version++;
            return true;
        }
        // An introduction gives only a name and an address.
        boolean introduced = old.listing.getIdentity().isEmpty();
        if (AGE.compare(heard, old.listing) <= 0
                || !(introduced || heard.getIdentity().equals(old.listing.getIdentity()))) {
            return false;
        }
        boolean started = heard.getStart() > old.listing.getStart();
        old.listing = heard;
        old.heardAt = now;
        version++;
        return started;
    }

    /** A site that speaks for itself is up, even if it has not beaten since it was taken to be down. */
    void spoke(Listing own) {
        Known sender = known.get(new SiteId(own.getSite()));
        if (sender != null && AGE.compare(own, sender.listing) == 0) {
            sender.listing = own;
            sender.heardAt = now;
            version++;
        }
    }

    /** A server says that a site is down. That stands unless this site has heard from it since, and then it asks again. */
    void reported(Listing down) {
        Known site = known.get(new SiteId(down.getSite()));
        if (site != null && AGE.compare(down, site.listing) >= 0) {
            markDown(site);
        } else if (site != null) {
            site.wanted = true;
        }
    }

    Optional<String> use(SiteId site) {
        Known used = known.get(site);
        if (used == null) {
            return Optional.empty();
        }
        used.usedAt = now;
        used.wanted = true;
        return Optional.of(used.listing.getAddress());
    }

    void tick() {
        now++;
        known.values().stream()
                .filter(site -> site.asking && now - Math.max(site.askedAt, site.heardAt) >= SILENCE)
                .forEach(this::markDown);
    }

    /** Whom to ask now: some at random, one that is down, and those in doubt. Each must be {@link #answered}. */
    List<Listing> toAsk(int atRandom, boolean doubtAll, RandomGenerator random) {
        List<Known> chosen = new ArrayList<>();
        List<Known> up = new ArrayList<>();
        List<Known> down = new ArrayList<>();
        for (Known site : known.values()) {
            boolean doubted = (site.wanted || (doubtAll && !site.listing.getDown()))
                    && now - Math.max(site.heardAt, site.askedAt) > DOUBTED_AFTER;
            if (!site.asking) {
                (doubted ? chosen : site.listing.getDown() ? down : up).add(site);
            }
        }
        draw(up, atRandom, random, chosen);
        draw(down, atRandom, random, chosen);
        for (Known site : chosen) {
            site.asking = true;
            site.wanted = false;
            site.askedAt = now;
        }
        return chosen.stream().map(site -> site.listing).toList();
    }

    void answered(SiteId site) {
        Optional.ofNullable(known.get(site)).ifPresent(asked -> asked.asking = false);
    }

    /** Takes a site to be down until a newer beat of its own is heard, unless it has started again since it was asked. */
    void refused(Listing asked) {
        Optional.ofNullable(known.get(new SiteId(asked.getSite())))
                .filter(site -> site.listing.getStart() == asked.getStart())
                .ifPresent(this::markDown);
    }

    boolean isLost(SiteId site) {
        Known silent = known.get(site);
        return silent != null && silent.listing.getDown() && now - silent.heardAt >= LOST_AFTER;
    }

    /** Forgets the sites that are not {@code kept}: those past the bound, and if {@code byAge} those not lately called. */
    List<Listing> trim(Predicate<SiteId> kept, boolean byAge) {
        List<Known> contacts = Maps.filterKeys(known, site -> !kept.test(site)).values().stream()
                .sorted(Comparator.comparingLong(site -> -site.usedAt))
                .toList();
        List<Listing> forgotten = new ArrayList<>();
        for (int rank = 0; rank < contacts.size(); rank++) {
            Known contact = contacts.get(rank);
            if (rank >= MOST_CONTACTS || (byAge && now - contact.usedAt >= CONTACT_LIFE)) {
                known.remove(new SiteId(contact.listing.getSite()));
                forgotten.add(contact.listing);
                version++;
            }
        }
        return forgotten;
    }

    private void markDown(Known site) {
        if (!site.listing.getDown()) {
            site.listing = site.listing.toBuilder().setDown(true).build();
            version++;
        }
    }

    private static void draw(List<Known> from, int count, RandomGenerator random, List<Known> into) {
        for (int drawn = 0; drawn < count && !from.isEmpty(); drawn++) {
            into.add(from.remove(random.nextInt(from.size())));
        }
    }
}
