package org.agoradb.bidder.pricing;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.OfferUses;

/** What each buyer has paid for and used of a site's offers. */
final class Uses {
    private record Key(String offer, String buyer) {}

    private final Map<Key, OfferUses.Use> uses = new ConcurrentHashMap<>();

    Uses(OfferUses stored) {
        stored.getUsesList().forEach(use -> uses.put(new Key(use.getOffer(), use.getBuyer()), use));
    }

    boolean allows(Offer offer, SiteId buyer) {
        OfferUses.Use use = of(offer, buyer);
        return (offer.prepaid().isEmpty() || use.getPrepaid())
                && use.getTasks() < offer.tasks().orElse(Long.MAX_VALUE);
    }

    OfferUses.Use of(Offer offer, SiteId buyer) {
        return uses.getOrDefault(new Key(offer.id(), buyer.name()), OfferUses.Use.getDefaultInstance());
    }

    List<OfferUses.Use> of(Offer offer) {
        return uses.values().stream()
                .filter(use -> use.getOffer().equals(offer.id()))
                .toList();
    }

    void prepay(Offer offer, SiteId buyer) {
        change(offer, buyer, use -> use.setPrepaid(true));
    }

    void count(Offer offer, SiteId buyer) {
        change(offer, buyer, use -> use.setTasks(use.getTasks() + 1));
    }

    /** Forgets the offers that have ended. */
    OfferUses encode(LocalDateTime now) {
        uses.values().removeIf(use -> use.getUntilSeconds() < now.toEpochSecond(ZoneOffset.UTC));
        return OfferUses.newBuilder().addAllUses(uses.values()).build();
    }

    private synchronized void change(Offer offer, SiteId buyer, UnaryOperator<OfferUses.Use.Builder> change) {
        OfferUses.Use.Builder use = of(offer, buyer).toBuilder()
                .setOffer(offer.id())
                .setBuyer(buyer.name())
                .setUntilSeconds(offer.until().toEpochSecond(ZoneOffset.UTC));
        uses.put(new Key(offer.id(), buyer.name()), change.apply(use).build());
    }
}
