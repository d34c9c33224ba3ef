package org.agoradb.fragmentmarket.trade;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.TradingTerms;
import org.agoradb.proto.AskingPrice;
import org.agoradb.proto.Deal;

/** Buys the fragments, or failing that the copies, that would pay for themselves. */
record Purchases(Shelf shelf, Dealer dealer) {
    private static final int MOST_INQUIRIES = 64;

    void round() {
        if (shelf.terms().buys() == TradingTerms.Goods.NOTHING) {
            return;
        }
        List<FragmentId> wanted = shelf.history.all().entrySet().stream()
                .filter(entry -> Valuation.isEvident(entry.getValue()))
                .filter(entry ->
                        shelf.lot(entry.getKey()).map(shelf::isBoughtCopy).orElse(true))
                .sorted(Comparator.comparingDouble(entry -> -entry.getValue().spent()))
                .map(Map.Entry::getKey)
                .toList();
        if (wanted.isEmpty()) {
            return;
        }
        dealer.catalog.refresh();
        wanted.stream()
                .flatMap(id -> Lot.in(dealer.catalog, id).stream())
                .filter(lot -> shelf.admits(lot) && !shelf.owns(lot))
                .limit(MOST_INQUIRIES)
                .forEach(this::inquire);
    }

    /** Each is asked for just before it is bought, since the transfer before it may have been long. */
    private void inquire(Lot lot) {
        if (dealer.catalog.sitesAnswering().containsAll(lot.fragment().holders())) {
            dealer.ask(lot.fragment().owner(), List.of(lot.id()))
                    .ifPresent(answer -> answer.getPricesList().stream()
                            .filter(price -> price.getEpoch() == lot.fragment().epoch())
                            .forEach(price -> weigh(
                                    new Lot(lot.table(), lot.fragment(), price.getBytes()),
                                    price,
                                    answer.getGbSent())));
        }
    }

    private void weigh(Lot lot, AskingPrice price, double gbSent) {
        boolean held = lot.fragment().holders().contains(shelf.self);
        if ((held && !shelf.isBoughtCopy(lot)) || !shelf.hasRoomFor(held ? 0 : lot.bytes())) {
            return;
        }
        Valuation valuation = shelf.valuation();
        TradingTerms.Goods buys = valuation.terms().buys();
        Demand own = shelf.history.of(lot.id());
        Demand goodwill = Demand.decode(price.getGoodwill());
        Money offer = Money.ofCredits(valuation.offer(own, goodwill, lot.bytes()));
        Money updates = Money.ofCredits(Valuation.updates(goodwill, price.getRows(), lot.bytes(), gbSent));
        Money copyOffer = Money.ofCredits(
                valuation.copyOffer(own, lot.bytes(), updates.credits().doubleValue()));
        if (buys.fragments() && price.hasFragmentMicros() && offer.micros() > price.getFragmentMicros()) {
            String reason = "%s used it %d times lately, and values it at %s, which is more than %s asks"
                    .formatted(
                            shelf.self,
                            Math.round(own.uses()),
                            offer,
                            lot.fragment().owner());
            buy(
                    lot,
                    new Reshaping.Move(lot.number(), shelf.self),
                    lot.deal(Deal.Kind.SALE, reason)
                            .setPriceMicros(price.getFragmentMicros())
                            .setGoodwill(price.getGoodwill()));
        } else if (!held && buys.copies() && price.hasCopyMicros() && copyOffer.micros() > price.getCopyMicros()) {
            String reason = "%s paid %s to read it lately, and expects a copy's updates to cost %s"
                    .formatted(shelf.self, Money.ofCredits(own.read()), updates);
            buy(
                    lot,
                    new Reshaping.AddCopy(lot.number(), shelf.copyToBuy()),
                    lot.deal(Deal.Kind.COPY, reason).setPriceMicros(price.getCopyMicros()));
        }
    }

    private void buy(Lot lot, Reshaping change, Deal.Builder deal) {
        dealer.strike(
                List.of(lot),
                change,
                deal.setSeller(lot.fragment().owner().name()).setBuyer(shelf.self.name()));
    }
}
