package org.agoradb.fragmentmarket.trade;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.Money;
import org.agoradb.proto.AskingPrice;
import org.agoradb.proto.Deal;

/** Buys a fragment for the sake of one task, at its owner's asking price. Any thread may call. */
public final class Acquisitions {
    private static final Duration ASK_LIFE = Duration.ofSeconds(2);
    private static final Duration HAND_OVER = Duration.ofMillis(500);
    private static final Duration LOOK_EVERY = Duration.ofMillis(50);
    private static final long NANOS_PER_ROW = 50_000;

    /** What getting a fragment would cost, and about how long it would take. */
    public record Cost(Money price, Duration time) {}

    private record Ask(Lot lot, AskingPrice price) {}

    private final Striped<Lock> buying = Striped.lazyWeakLock(History.MOST_FRAGMENTS);
    private final Shelf shelf;
    private final Dealer dealer;
    private final LoadingCache<FragmentId, Optional<Ask>> asks;

    Acquisitions(Shelf shelf, Dealer dealer) {
        this.shelf = shelf;
        this.dealer = dealer;
        asks = CacheBuilder.newBuilder()
                .maximumSize(History.MOST_FRAGMENTS)
                .expireAfterWrite(ASK_LIFE)
                .build(CacheLoader.from(this::ask));
    }

    public boolean buys() {
        return shelf.terms().buys().fragments();
    }

    /** Empty unless this site buys it and has room, its owner sells it, and its table's restriction allows that. */
    public Optional<Cost> quote(FragmentId fragment) {
        return standing(fragment)
                .map(ask -> new Cost(
                        new Money(ask.price().getFragmentMicros()),
                        HAND_OVER.plusNanos(ask.price().getRows() * NANOS_PER_ROW)));
    }

    /** Returns once this site owns it, with what this call paid. {@code check} may end the work by throwing. */
    public Money buyNow(FragmentId fragment, String reason, Runnable check) {
        Lock alone = buying.get(fragment);
        while (!Uninterruptibles.tryLockUninterruptibly(alone, LOOK_EVERY)) {
            check.run();
        }
        try {
            return shelf.lot(fragment).filter(shelf::owns).isPresent() ? Money.ZERO : buy(fragment, reason, check);
        } finally {
            alone.unlock();
        }
    }

    private Money buy(FragmentId fragment, String reason, Runnable check) {
        Ask ask = standing(fragment)
                .orElseThrow(() -> Problem.CANNOT_RESHAPE.with(
                        "site " + shelf.self + " can no longer buy fragment " + fragment.number()));
        Lot lot = ask.lot();
        try {
            dealer.carryOut(
                    List.of(lot),
                    new Reshaping.Move(lot.number(), shelf.self),
                    lot.deal(Deal.Kind.SALE, reason)
                            .setSeller(lot.fragment().owner().name())
                            .setBuyer(shelf.self.name())
                            .setPriceMicros(ask.price().getFragmentMicros())
                            .setGoodwill(ask.price().getGoodwill()),
                    check);
            return new Money(ask.price().getFragmentMicros());
        } finally {
            asks.invalidate(fragment);
        }
    }

    private Optional<Ask> standing(FragmentId fragment) {
        return buys() && shelf.lot(fragment).isEmpty()
                ? asks.getUnchecked(fragment)
                        .filter(ask -> shelf.admits(ask.lot())
                                && shelf.hasRoomFor(ask.lot().bytes()))
                : Optional.empty();
    }

    private Optional<Ask> ask(FragmentId fragment) {
        return dealer.catalog
                .resolve(definitions -> Lot.in(dealer.catalog, fragment))
                .filter(shelf::admits)
                .flatMap(lot -> dealer.ask(lot.fragment().owner(), List.of(fragment)).stream()
                        .flatMap(answer -> answer.getPricesList().stream())
                        .filter(price -> price.hasFragmentMicros()
                                && price.getEpoch() == lot.fragment().epoch())
                        .map(price -> new Ask(new Lot(lot.table(), lot.fragment(), price.getBytes()), price))
                        .findFirst());
    }
}
