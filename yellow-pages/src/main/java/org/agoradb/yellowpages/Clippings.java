package org.agoradb.yellowpages;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Batch;
import org.agoradb.proto.Bulletin;
import org.agoradb.proto.Listing;
import org.agoradb.storage.Records;

/** The advertisements that this site's rules select, as its server last pushed them. They outlast a restart. */
final class Clippings {
    private static final String KEPT = "clippings";
    private static final int MOST_NEWS = 10_000;

    private final Records records;
    private final Map<SiteId, List<Advertisement>> bySite = new TreeMap<>();

    /** Those that came, went or changed since somebody last asked. */
    private final Queue<Advertisement> news = EvictingQueue.create(MOST_NEWS);

    private boolean unstored;

    Clippings(Records records) {
        this.records = records;
        records.get(KEPT)
                .ifPresent(stored -> Records.parse(Batch.parser(), stored)
                        .getEntriesList()
                        .forEach(entry -> bySite.put(
                                new SiteId(entry.getListing().getSite()),
                                entry.getBulletin().getAdvertisementsList())));
    }

    synchronized void take(Batch batch, boolean isNews) {
        Map<SiteId, List<Advertisement>> fresh = new TreeMap<>();
        if (batch.getWhole()) {
            bySite.keySet().forEach(site -> fresh.put(site, List.of()));
        }
        batch.getEntriesList()
                .forEach(entry -> fresh.put(
                        new SiteId(entry.getListing().getSite()),
                        entry.getBulletin().getAdvertisementsList()));
        fresh.forEach((site, selected) -> {
            Set<Advertisement> changed =
                    Sets.symmetricDifference(new LinkedHashSet<>(of(site)), new LinkedHashSet<>(selected));
            unstored |= !changed.isEmpty();
            if (isNews) {
                news.addAll(changed);
            }
            bySite.compute(site, (same, old) -> selected.isEmpty() ? null : selected);
        });
    }

    /** What a search found for a rule that the server has yet to hear of. It is no news when the server pushes it. */
    synchronized void anticipate(SiteId site, List<Advertisement> found) {
        List<Advertisement> kept = of(site).stream()
                .filter(old -> found.stream()
                        .noneMatch(fresh -> fresh.getKind() == old.getKind()
                                && fresh.getName().equals(old.getName())))
                .toList();
        unstored |= !of(site).containsAll(found);
        bySite.put(site, Stream.concat(kept.stream(), found.stream()).toList());
    }

    synchronized List<Advertisement> of(SiteId site) {
        return bySite.getOrDefault(site, List.of());
    }

    synchronized Map<SiteId, List<Advertisement>> select(Collection<Rule> rules) {
        AdvertisementIndex index = new AdvertisementIndex();
        bySite.forEach(index::put);
        return index.select(rules);
    }

    /** The sites with a sale, or with a coupon or a paid contract for a buyer. */
    synchronized Set<SiteId> offeringTo(SiteId buyer) {
        return Set.copyOf(Maps.filterValues(bySite, all -> all.stream().anyMatch(each -> isOffer(each, buyer)))
                .keySet());
    }

    synchronized List<Advertisement> takeNews() {
        List<Advertisement> taken = List.copyOf(news);
        news.clear();
        return taken;
    }

    /** Gives false if there was nothing new to store. */
    synchronized boolean store() {
        if (!unstored) {
            return false;
        }
        records.put(KEPT, encode().toByteString());
        unstored = false;
        return true;
    }

    synchronized Batch encode() {
        Batch.Builder all = Batch.newBuilder();
        bySite.forEach((site, selected) -> all.addEntriesBuilder()
                .setListing(Listing.newBuilder().setSite(site.name()))
                .setBulletin(Bulletin.newBuilder().addAllAdvertisements(selected)));
        return all.build();
    }

    private static boolean isOffer(Advertisement advertisement, SiteId buyer) {
        return advertisement.getKind() == Advertisement.Kind.SALE
                || Attributes.texts(advertisement, Attributes.BUYER).contains(buyer.name())
                || Attributes.texts(advertisement, Attributes.HELD_BY).contains(buyer.name());
    }
}
