package org.agoradb.bidder.pricing;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Capacity;
import org.agoradb.core.market.Money;
import org.agoradb.proto.OfferClaim;
import org.agoradb.proto.OfferTerms;
import org.agoradb.proto.OfferUses;
import org.agoradb.storage.Records;

/** Quotes the prices of the policy in force, and keeps count of what comes of them. */
public final class Counter implements Pricing {
    /** How often {@link #save} should be called. */
    public static final Duration SAVE = Duration.ofSeconds(2);

    private static final String USES = "uses";

    /**
     * An offer as others see it.
     *
     * @param holders the buyers that have prepaid it
     */
    public record Advertised(
            String name,
            Instant until,
            Optional<SiteId> buyer,
            String terms,
            OptionalLong tasks,
            Optional<Money> prepaid,
            long used,
            List<String> holders) {}

    private final Supplier<Policy> policy;
    private final Records records;
    private final RecentRequests recent;
    private final Uses uses;
    private OfferUses saved;

    public Counter(Supplier<Policy> policy, Records records, RecentRequests recent) {
        this.policy = policy;
        this.records = records;
        this.recent = recent;
        saved = Records.parse(OfferUses.parser(), records.get(USES).orElse(ByteString.EMPTY));
        uses = new Uses(saved);
    }

    @Override
    public Price price(Job job) {
        return policy.get().price(job, uses).price();
    }

    @Override
    public void answered(Request request, Job job, Price answer) {
        Policy inForce = policy.get();
        recent.add(
                request,
                job,
                answer,
                inForce.offers().isEmpty()
                        ? Optional.empty()
                        : inForce.price(job, uses).offer());
    }

    @Override
    public void awarded(Request request) {
        recent.change(request, entry -> entry.setWon(true))
                .filter(before -> !before.getWon())
                .flatMap(before -> policy.get().offers().stream()
                        .filter(offer -> offer.id().equals(before.getOffer()))
                        .findFirst())
                .ifPresent(offer -> uses.count(offer, request.buyer()));
    }

    @Override
    public void delivered(Request request) {
        var unused = recent.change(request, entry -> entry.setDelivered(true));
    }

    @Override
    public void rivalled(Request request, Money rival) {
        var unused = recent.change(request, entry -> entry.setRivalMicros(rival.micros()));
    }

    @Override
    public boolean hasOfferFor(SiteId buyer) {
        return policy.get().hasOfferFor(buyer, now(), uses);
    }

    @Override
    public Capacity capacity() {
        return policy.get().capacity();
    }

    @Override
    public OptionalDouble margin() {
        return policy.get().margin();
    }

    /** The offers that have not ended. */
    public List<Advertised> advertisements() {
        return policy.get().offers().stream()
                .filter(offer -> now().isBefore(offer.until()))
                .map(offer -> new Advertised(
                        offer.name(),
                        offer.until().atZone(ZoneId.systemDefault()).toInstant(),
                        offer.buyer(),
                        offer.terms(),
                        offer.tasks(),
                        offer.prepaid(),
                        uses.of(offer).stream()
                                .mapToLong(OfferUses.Use::getTasks)
                                .sum(),
                        uses.of(offer).stream()
                                .filter(OfferUses.Use::getPrepaid)
                                .map(OfferUses.Use::getBuyer)
                                .sorted()
                                .toList()))
                .toList();
    }

    public void save() {
        saveUses();
        recent.save();
    }

    /** A buyer is told that it holds a contract only once that is on disk. */
    OfferTerms subscribe(OfferClaim claim) {
        SiteId buyer = new SiteId(claim.getBuyer());
        for (Offer offer : policy.get().offers()) {
            if (offer.name().equals(claim.getOffer()) && offer.prepaid().isPresent() && offer.isOpenTo(buyer, now())) {
                if (offer.id().equals(claim.getPaid())) {
                    uses.prepay(offer, buyer);
                }
                boolean held = uses.of(offer, buyer).getPrepaid();
                saveUses();
                return OfferTerms.newBuilder()
                        .setId(offer.id())
                        .setPriceMicros(offer.prepaid().get().micros())
                        .setHeld(held)
                        .build();
            }
        }
        return OfferTerms.getDefaultInstance();
    }

    List<Policy.Purchase> purchases() {
        return policy.get().purchases();
    }

    private synchronized void saveUses() {
        OfferUses current = uses.encode(now());
        if (!current.equals(saved)) {
            records.put(USES, current.toByteString());
            saved = current;
        }
    }

    private static LocalDateTime now() {
        return LocalDateTime.now(ZoneId.systemDefault());
    }
}
