package org.agoradb.fragmentmarket.trade;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.Money;
import org.agoradb.core.schema.Placement;
import org.agoradb.proto.AskingPrice;
import org.agoradb.proto.Deal;

/** Drops the copies that do not pay, keeps a site within its quota, and splits and coalesces its fragments. */
record Housekeeping(Shelf shelf, Dealer dealer, Stall stall) {

    void round() {
        lots().filter(lot -> shelf.isBoughtCopy(lot) && shelf.isSeasoned(lot)).forEach(this::review);
        if (!shelf.hasRoomFor(0)) {
            makeRoom();
        }
        if (shelf.terms().fragmentBytes().isPresent()) {
            reshapable().forEach(this::split);
            reshapable().forEach(this::coalesce);
        }
    }

    private Stream<Lot> lots() {
        return shelf.lots().stream().filter(lot -> shelf.terms().covers(lot.table()));
    }

    private Stream<Lot> reshapable() {
        return lots().filter(this::isReshapable);
    }

    private boolean isReshapable(Lot lot) {
        return shelf.owns(lot)
                && shelf.isSeasoned(lot)
                && lot.table().placement().scheme() != Placement.Scheme.SINGLE;
    }

    /** The updates are reckoned from the owner's figures, as they were for the purchase, or the two could disagree for ever. */
    private void review(Lot copy) {
        dealer.ask(copy.fragment().owner(), List.of(copy.id())).ifPresent(answer -> {
            for (AskingPrice price : answer.getPricesList()) {
                Demand demand = shelf.history.of(copy.id());
                double updates = Valuation.updates(
                        Demand.decode(price.getGoodwill()), price.getRows(), price.getBytes(), answer.getGbSent());
                if (!shelf.valuation().copyPays(demand, price.getBytes(), updates)) {
                    drop(
                            copy,
                            "the copy no longer pays: it was used %d times lately, for reads worth %s, and its updates cost %s"
                                    .formatted(
                                            Math.round(demand.uses() + demand.served()),
                                            Money.ofCredits(demand.read()),
                                            Money.ofCredits(updates)));
                }
            }
        });
    }

    /** A fragment only ever leaves for another site, so the last copy of a row is never lost. */
    private void makeRoom() {
        dealer.catalog.refresh();
        Map<FragmentId, Demand> demand = shelf.history.all();
        List<Lot> leastFirst = lots().filter(lot -> lot.bytes() > 0)
                .sorted(Comparator.comparingDouble(
                        lot -> Valuation.yieldOf(demand.getOrDefault(lot.id(), Demand.NONE), lot.bytes())))
                .toList();
        String reason = shelf.self + " is over its quota, and this is worth least to it of what can go";
        for (Lot lot : leastFirst) {
            if (shelf.hasRoomFor(0)) {
                return;
            } else if (shelf.isBoughtCopy(lot)) {
                drop(lot, reason);
            } else if (shelf.owns(lot) && shelf.terms().sells().fragments()) {
                sell(lot, reason);
            }
        }
    }

    private void sell(Lot lot, String reason) {
        AskingPrice price = stall.price(lot);
        dealer.catalog.sitesUp().stream()
                .filter(site ->
                        !site.equals(shelf.self) && lot.table().placement().permits(site))
                .sorted()
                .flatMap(site -> dealer.tender(site, price).map(offer -> Map.entry(site, offer)).stream())
                .max(Map.Entry.comparingByValue())
                .ifPresent(best -> dealer.strike(
                        List.of(lot),
                        new Reshaping.Move(lot.number(), best.getKey()),
                        lot.deal(Deal.Kind.SALE, reason)
                                .setSeller(shelf.self.name())
                                .setBuyer(best.getKey().name())
                                .setPriceMicros(best.getValue().micros())
                                .setGoodwill(price.getGoodwill())));
    }

    /** Dropping takes a silent holder to be gone for good, which only an operator may say. */
    private void drop(Lot copy, String reason) {
        dealer.catalog.refresh();
        if (dealer.catalog.sitesAnswering().containsAll(copy.fragment().holders())) {
            dealer.strike(
                    List.of(copy),
                    new Reshaping.DropCopy(copy.number(), shelf.self),
                    copy.deal(Deal.Kind.DROP, reason));
        }
    }

    private void split(Lot lot) {
        shelf.valuation()
                .reasonToSplit(shelf.history.of(lot.id()), lot.bytes())
                .filter(reason -> shelf.rows(lot) > 1)
                .ifPresent(reason -> dealer.strike(
                        List.of(lot),
                        new Reshaping.Split(lot.number(), Optional.empty()),
                        lot.deal(Deal.Kind.SPLIT, reason)));
    }

    private void coalesce(Lot lower) {
        lower.table().placement().fragments().stream()
                .filter(upper -> lower.fragment().precedes(upper)
                        && upper.copies().isEmpty()
                        && lower.fragment().copies().isEmpty())
                .flatMap(upper -> shelf.lot(new FragmentId(lower.table().id(), upper.number())).stream())
                .filter(upper -> isReshapable(upper) && shelf.lot(lower.id()).isPresent())
                .filter(upper -> shelf.valuation()
                        .shouldCoalesce(
                                shelf.history.of(lower.id()).plus(shelf.history.of(upper.id())),
                                lower.bytes() + upper.bytes()))
                .forEach(upper -> dealer.strike(
                        List.of(lower, upper),
                        new Reshaping.Coalesce(List.of(lower.number(), upper.number())),
                        lower.deal(
                                        Deal.Kind.COALESCE,
                                        "it and its neighbour, fragment " + upper.number() + ", are small and cold")
                                .setBytes(lower.bytes() + upper.bytes())));
    }
}
