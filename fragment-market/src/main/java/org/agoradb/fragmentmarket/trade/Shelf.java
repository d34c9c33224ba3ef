package org.agoradb.fragmentmarket.trade;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.TradingTerms;
import org.agoradb.core.schema.Copy;

/** What a site holds, for how long it has, and on which terms it trades. */
final class Shelf {
    /** A bought copy's period. An operator who gives the copy another takes it over. */
    private static final Duration REFRESH = Duration.ofMillis(1500);

    private record Tenure(FragmentId fragment, boolean owned) {}

    final SiteId self;
    final History history;
    private final Holdings holdings;
    private final Supplier<TradingTerms> terms;
    private final InstantSource clock;
    private final Map<Tenure, Instant> since = new ConcurrentHashMap<>();

    Shelf(SiteId self, Holdings holdings, History history, Supplier<TradingTerms> terms, InstantSource clock) {
        this.self = self;
        this.holdings = holdings;
        this.history = history;
        this.terms = terms;
        this.clock = clock;
    }

    TradingTerms terms() {
        return terms.get();
    }

    Valuation valuation() {
        return new Valuation(terms());
    }

    Optional<Lot> lot(FragmentId id) {
        return holdings.table(id.table())
                .flatMap(table -> holdings.held(id)
                        .map(fragment ->
                                new Lot(table, fragment, holdings.of(id).bytes())));
    }

    List<Lot> lots() {
        return holdings.fragments().stream().flatMap(id -> lot(id).stream()).toList();
    }

    long rows(Lot lot) {
        return holdings.of(lot.id()).rows();
    }

    long bytes() {
        return lots().stream().mapToLong(Lot::bytes).sum();
    }

    boolean hasRoomFor(long more) {
        OptionalLong quota = terms().quotaBytes();
        return quota.isEmpty() || bytes() + more <= quota.getAsLong();
    }

    /** Whether the policy and the table's restriction let it come here. */
    boolean admits(Lot lot) {
        return terms().covers(lot.table()) && lot.table().placement().permits(self);
    }

    boolean owns(Lot lot) {
        return lot.fragment().owner().equals(self);
    }

    Copy copyToBuy() {
        return new Copy(self, Optional.of(REFRESH));
    }

    boolean isBoughtCopy(Lot lot) {
        return history.isBought(lot.id()) && lot.fragment().copies().contains(copyToBuy());
    }

    /** Whether it has been here for the holding time, however it came. A restart begins that anew. */
    boolean isSeasoned(Lot lot) {
        Instant now = clock.instant();
        return !now.isBefore(since.getOrDefault(tenure(lot), now).plus(terms().holdingTime()));
    }

    /** Notices what has come and gone. */
    void takeStock() {
        Set<Tenure> held = lots().stream().map(this::tenure).collect(Collectors.toSet());
        since.keySet().retainAll(held);
        held.forEach(tenure -> since.putIfAbsent(tenure, clock.instant()));
        history.keepBought(id -> holdings.held(id)
                .filter(copy -> copy.copies().contains(copyToBuy()))
                .isPresent());
    }

    private Tenure tenure(Lot lot) {
        return new Tenure(lot.id(), owns(lot));
    }
}
