package org.agoradb.daemon;

import org.agoradb.coordinator.market.Books;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.market.Money;
import org.agoradb.fragmentmarket.trade.Meter;

/** A home site's books, which also tell its trader what each delivered task cost. */
record MeteredBooks(Books books, Meter meter) implements Books {
    @Override
    public void checkCredit(String requester, Money cost) {
        books.checkCredit(requester, cost);
    }

    @Override
    public void record(Receipt receipt) {
        books.record(receipt);
        receipt.awards().stream()
                .filter(award -> award.report().isPresent() || receipt.state() == Receipt.State.FINISHED)
                .forEach(award -> meter.bought(award.task(), award.bid().cost()));
    }
}
