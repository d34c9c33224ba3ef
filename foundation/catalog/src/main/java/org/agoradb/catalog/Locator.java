package org.agoradb.catalog;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.agoradb.core.id.SiteId;

/** What the catalog needs of the yellow pages. The defaults are those of a small federation, where every site is asked. */
public interface Locator {
    /** Of those that this site knows. */
    List<SiteId> sitesUp();

    default boolean isSmall() {
        return true;
    }

    default boolean isUp(SiteId site) {
        return sitesUp().contains(site);
    }

    /** Of the whole federation, however large. */
    default List<SiteId> everySiteUp() {
        return sitesUp();
    }

    /** The sites that are up and that record which site has each schema. */
    default List<SiteId> witnesses() {
        return sitesUp();
    }

    /** The sites that advertise something under these topics. From now on there is {@link #news} of those {@code followed}. */
    default Set<SiteId> advertisers(Set<Topic> topics, Set<Topic> followed) {
        return Set.copyOf(sitesUp());
    }

    /** The topics under which an advertisement has changed since this was last called. */
    default Set<Topic> news() {
        return Set.of();
    }

    /** Completes when others can find what this site now answers for. */
    default CompletableFuture<?> advertise() {
        return CompletableFuture.completedFuture(null);
    }
}
