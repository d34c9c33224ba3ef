package org.agoradb.fragmentmarket.trade;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Relocation;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.TradingTerms;
import org.agoradb.core.wire.Peers;
import org.agoradb.fragmentmarket.Reshaper;
import org.agoradb.proto.AskingPrice;
import org.agoradb.proto.AskingPrices;
import org.agoradb.proto.Deal;
import org.agoradb.proto.Inquiry;
import org.agoradb.proto.TenderAnswer;
import org.agoradb.proto.TradingGrpc;
import org.agoradb.transactions.Answers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Talks to other sites, and carries out the deals that this one decides on.  */
final class Dealer {
    private static final Logger LOG = LoggerFactory.getLogger(Dealer.class);
    private static final Duration PAUSE = Duration.ofMillis(20);
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    final Catalog catalog;
    private final Shelf shelf;
    private final Peers peers;
    private final Reshaper reshaper;
    private final InstantSource clock;
    private final Map<FragmentId, Instant> restingUntil = new ConcurrentHashMap<>();
    /** Two deals for one fragment would share its arrival, and the first to fail would give that up. */
    private final Set<FragmentId> underWay = ConcurrentHashMap.newKeySet();

    private volatile boolean stopping;

    Dealer(Shelf shelf, Catalog catalog, Peers peers, Reshaper reshaper, InstantSource clock) {
        this.shelf = shelf;
        this.catalog = catalog;
        this.peers = peers;
        this.reshaper = reshaper;
        this.clock = clock;
    }

    /** Empty if the owner does not answer. */
    Optional<AskingPrices> ask(SiteId owner, List<FragmentId> fragments) {
        Inquiry inquiry = Inquiry.newBuilder()
                .addAllFragments(fragments.stream().map(Lot::ref).toList())
                .build();
        return call(owner, answer -> stub(owner).ask(inquiry, answer));
    }

    /** Empty if the site will not take the fragment, or does not answer. */
    Optional<Money> tender(SiteId site, AskingPrice fragment) {
        return this.<TenderAnswer>call(site, answer -> stub(site).tender(fragment, answer))
                .filter(TenderAnswer::hasPriceMicros)
                .map(answer -> new Money(answer.getPriceMicros()));
    }

    /**
     * Tries a deal. After a failure the first lot is left alone for the holding time.
     */
    void strike(List<Lot> lots, Reshaping change, Deal.Builder draft) {
        Lot lot = lots.get(0);
        Instant now = clock.instant();
        restingUntil.values().removeIf(now::isAfter);
        if (stopping || restingUntil.containsKey(lot.id())) {
            return;
        }

        try {
            carryOut(lots, change, draft, () -> {});
        } catch (AgoraException e) {
            LOG.info(
                    "No trade of fragment {} of {}: {}",
                    lot.number(),
                    lot.table().name(),
                    e.getMessage());
            restingUntil.put(lot.id(), clock.instant().plus(shelf.terms().holdingTime()));
        }
    }

    /** It is called off if its lots change or the policy stops covering them. */
    void carryOut(List<Lot> lots, Reshaping change, Deal.Builder draft, Runnable check) {
        Deal deal = draft.setId(UUID.randomUUID().toString())
                .setSite(shelf.self.name())
                .setAtMicros(ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant()))
                .build();
        Relocation.Attachment attachment = new Relocation.Attachment(deal.getId(), deal.toByteString());
        FragmentId fragment = lots.get(0).id();
        while (!underWay.add(fragment)) {
            check.run();
            requireRunning();
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        try {
            var unused = reshaper.reshape(lots.get(0).table().id(), change, attachment, () -> {
                check.run();
                requireStanding(lots, deal);
            });
        } finally {
            underWay.remove(fragment);
        }
    }

    void stop() {
        stopping = true;
    }

    private void requireStanding(List<Lot> lots, Deal deal) {
        requireRunning();
        TradingTerms terms = shelf.terms();
        if (deal.getBuyer().equals(shelf.self.name()) && terms.buys() == TradingTerms.Goods.NOTHING) {
            throw Problem.CANCELLED.with("a change of policy");
        }
        for (Lot lot : lots) {
            if (Lot.in(catalog, lot.id())
                    .filter(now -> now.fragment().epoch() == lot.fragment().epoch() && terms.covers(now.table()))
                    .isEmpty()) {
                throw Problem.CANCELLED.with("a change to the fragment or the policy");
            }
        }
    }

    private void requireRunning() {
        if (stopping) {
            throw Problem.SHUTTING_DOWN.with();
        }
    }

    private <T> Optional<T> call(SiteId site, Consumer<StreamObserver<T>> call) {
        try {
            return Optional.of(Answers.await(Answers.from(site, call), this::requireRunning));
        } catch (AgoraException e) {
            LOG.debug("No terms from {}", site, e);
            return Optional.empty();
        }
    }

    private TradingGrpc.TradingStub stub(SiteId site) {
        return TradingGrpc.newStub(peers.channel(site)).withDeadlineAfter(DEADLINE);
    }
}
