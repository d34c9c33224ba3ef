package org.agoradb.daemon;

import java.util.Optional;
import org.agoradb.bidder.FragmentSupply;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.Money;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.Statistics;
import org.agoradb.fragmentmarket.trade.Acquisitions;

/** This site's trader, as its bidder needs it to buy a fragment for a task. */
record Restocking(Acquisitions acquisitions, Statistics owners) implements FragmentSupply {

    @Override
    public Optional<Outlay> quote(FragmentId fragment) {
        return acquisitions.quote(fragment).map(cost -> new Outlay(cost.price(), cost.time()));
    }

    @Override
    public Money buy(FragmentId fragment, String reason, Runnable check) {
        return acquisitions.buyNow(fragment, reason, check);
    }

    @Override
    public FragmentStatistics of(FragmentId fragment) {
        return owners.of(fragment);
    }
}
