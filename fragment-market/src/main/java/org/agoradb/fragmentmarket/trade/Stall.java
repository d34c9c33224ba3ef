package org.agoradb.fragmentmarket.trade;

import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.TradingTerms;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.AskingPrice;
import org.agoradb.proto.AskingPrices;
import org.agoradb.proto.Inquiry;
import org.agoradb.proto.TenderAnswer;
import org.agoradb.proto.TradingGrpc;

/** Tells other sites what this one asks for its fragments, and what it would give for theirs. */
final class Stall extends TradingGrpc.TradingImplBase {
    private final Shelf shelf;
    private final Catalog catalog;

    Stall(Shelf shelf, Catalog catalog) {
        this.shelf = shelf;
        this.catalog = catalog;
    }

    @Override
    public void ask(Inquiry inquiry, StreamObserver<AskingPrices> answer) {
        Unary.reply(
                answer,
                () -> CompletableFuture.completedFuture(AskingPrices.newBuilder()
                        .setGbSent(shelf.terms().gbSent())
                        .addAllPrices(inquiry.getFragmentsList().stream()
                                .flatMap(ref -> shelf.lot(Lot.id(ref)).stream())
                                .filter(shelf::owns)
                                .map(this::price)
                                .toList())
                        .build()));
    }

    @Override
    public void tender(AskingPrice tendered, StreamObserver<TenderAnswer> answer) {
        Unary.reply(answer, () -> CompletableFuture.completedFuture(offer(tendered)));
    }

    AskingPrice price(Lot lot) {
        Valuation valuation = shelf.valuation();
        TradingTerms terms = valuation.terms();
        Demand demand = shelf.history.of(lot.id());
        AskingPrice.Builder price = AskingPrice.newBuilder()
                .setFragment(Lot.ref(lot.id()))
                .setEpoch(lot.fragment().epoch())
                .setRows(shelf.rows(lot))
                .setBytes(lot.bytes())
                .setGoodwill(demand.goodwill().encode());
        if (terms.covers(lot.table()) && shelf.isSeasoned(lot)) {
            if (terms.sells().fragments()) {
                price.setFragmentMicros(Money.ofCredits(valuation.askingPrice(demand, lot.bytes()))
                        .micros());
            }
            if (terms.sells().copies()) {
                price.setCopyMicros(
                        Money.ofCredits(valuation.copyPrice(lot.bytes())).micros());
            }
        }
        return price.build();
    }

    /** A site with room takes even what it has no use for, but pays nothing for that. */
    private TenderAnswer offer(AskingPrice tendered) {
        FragmentId id = Lot.id(tendered.getFragment());
        if (!shelf.terms().buys().fragments()) {
            return TenderAnswer.getDefaultInstance();
        }
        catalog.refresh();
        Optional<Lot> copy = shelf.lot(id);
        if (Lot.in(catalog, id).filter(shelf::admits).isEmpty()
                || copy.filter(held -> !shelf.isBoughtCopy(held)).isPresent()
                || !shelf.hasRoomFor(copy.isPresent() ? 0 : tendered.getBytes())) {
            return TenderAnswer.getDefaultInstance();
        }
        double offer = shelf.valuation()
                .offer(shelf.history.of(id), Demand.decode(tendered.getGoodwill()), tendered.getBytes());
        return TenderAnswer.newBuilder()
                .setPriceMicros(Money.ofCredits(Math.max(0, offer)).micros())
                .build();
    }
}
