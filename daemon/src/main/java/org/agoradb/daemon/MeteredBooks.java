package org.agoradb.daemon;

import java.util.function.Supplier;
import org.agoradb.bidder.Bidder;
import org.agoradb.coordinator.market.Books;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.market.Money;
import org.agoradb.fragmentmarket.trade.Meter;

/**
 * A home site's books, which also count its queries and tell its trader what each delivered task cost. A fragment's price is no demand for it,
 * nor is work that the site would refuse if it had the fragment: it would buy it, and lose it to the next task.
 */
record MeteredBooks(Books books, Meter meter, Bidder own, Meters meters) implements Books {
    @Override
    public void checkCredit(String requester, Money cost) {
        books.checkCredit(requester, cost);
    }

    @Override
    public void open(String query, Supplier<Receipt> soFar) {
        books.open(query, soFar);
    }

    @Override
    public void withdraw(String query) {
        books.withdraw(query);
    }

    @Override
    public Money record(Receipt receipt) {
        Money charged = books.record(receipt);
        meters.bought(receipt, charged);
        receipt.awards().stream()
                .filter(award -> award.report().isPresent() || receipt.state() == Receipt.State.FINISHED)
                .filter(award -> award.task().holder().isPresent()
                        && award.task().canRunAt(award.bid().performer()))
                .filter(award -> own.wouldRun(receipt.terms().requester(), award.task()))
                .forEach(award -> meter.bought(award.task(), award.bid().cost()));
        return charged;
    }
}
