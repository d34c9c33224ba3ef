package org.agoradb.yellowpages;

import com.google.common.collect.Comparators;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Listing;

/** Which sites are the backbone. Whoever has the same listings makes the same choice. */
final class Servers {
    static final int MOST = 16;
    private static final int CHOSEN = 3;

    static final Comparator<Listing> SENIORITY =
            Comparator.comparingLong(Listing::getSinceMillis).thenComparing(Listing::getSite);

    private Servers() {}

    /** Those that are configured to be servers, up or not. If there are none, the oldest that are up and willing. */
    static List<Listing> among(Collection<Listing> listings) {
        List<Listing> configured = listings.stream()
                .filter(listing -> listing.getRole() == Listing.Role.ALWAYS)
                .collect(Comparators.least(MOST, SENIORITY));
        return !configured.isEmpty()
                ? configured
                : listings.stream()
                        .filter(listing -> listing.getRole() == Listing.Role.IF_CHOSEN && !listing.getDown())
                        .collect(Comparators.least(CHOSEN, SENIORITY));
    }

    /** The order in which a site tries them: itself, and then one that spreads the sites evenly over the rest. */
    static List<SiteId> inOrderFor(SiteId site, List<SiteId> servers) {
        return servers.stream()
                .sorted(Comparator.comparingDouble(
                        server -> server.equals(site) ? -1 : Facts.position(new SiteId(site + " " + server))))
                .toList();
    }
}
