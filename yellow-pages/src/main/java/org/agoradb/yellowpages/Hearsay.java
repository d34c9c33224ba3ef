package org.agoradb.yellowpages;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Listing;

/** Listings that came with a search or an introduction, kept for a while in case their sites are called. */
final class Hearsay {
    private static final int LIFE = 30;
    private static final int MOST = 100_000;

    private record Heard(Listing listing, long at) {}

    /** The oldest comes first. */
    private final Map<SiteId, Heard> heard = new LinkedHashMap<>();

    private long now;

    synchronized void add(Listing listing) {
        SiteId site = new SiteId(listing.getSite());
        Heard old = heard.remove(site);
        heard.put(
                site,
                new Heard(
                        old != null && Acquaintances.AGE.compare(old.listing, listing) > 0 ? old.listing : listing,
                        now));
        if (heard.size() > MOST) {
            heard.remove(heard.keySet().iterator().next());
        }
    }

    synchronized Optional<Listing> of(SiteId site) {
        return Optional.ofNullable(heard.get(site)).map(Heard::listing);
    }

    synchronized void tick() {
        now++;
        heard.values().removeIf(old -> now - old.at >= LIFE);
    }

    synchronized long bytes() {
        return heard.values().stream()
                .mapToLong(each -> each.listing.getSerializedSize())
                .sum();
    }
}
