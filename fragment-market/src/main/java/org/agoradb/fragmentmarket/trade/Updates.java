package org.agoradb.fragmentmarket.trade;

import com.google.common.util.concurrent.AtomicLongMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.fragmentmarket.UpdateListener;
import org.agoradb.ledger.Ledger;
import org.agoradb.proto.AskingPrices;

/** The contract under which every lagging copy follows its owner: it pays the owner's rate for the bytes that it gets. */
final class Updates implements UpdateListener {
    private final Dealer dealer;
    private final Ledger ledger;
    private final AtomicLongMap<SiteId> unpaidBytes = AtomicLongMap.create();
    private final Set<SiteId> heardFrom = ConcurrentHashMap.newKeySet();

    Updates(Dealer dealer, Ledger ledger) {
        this.dealer = dealer;
        this.ledger = ledger;
    }

    @Override
    public void delivered(FragmentId fragment, SiteId owner, long bytes) {
        unpaidBytes.addAndGet(owner, bytes);
        heardFrom.add(owner);
    }

    /** Bytes that come to less than the smallest sum wait for more. */
    void pay() {
        for (SiteId owner : List.copyOf(heardFrom)) {
            dealer.ask(owner, List.of()).map(AskingPrices::getGbSent).ifPresent(rate -> {
                heardFrom.remove(owner);
                long bytes = unpaidBytes.get(owner);
                Money due = Money.ofCredits(Valuation.sending((double) bytes, rate));
                if (due.micros() > 0 || rate == 0) {
                    ledger.pay(owner, due, "updates of copies: " + bytes + " bytes", "");
                    unpaidBytes.addAndGet(owner, -bytes);
                }
            });
        }
    }
}
