package org.agoradb.daemon;

import io.grpc.Channel;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.agoradb.bidder.Suppliers;
import org.agoradb.broker.Broker;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Bids;
import org.agoradb.core.wire.Peers;
import org.agoradb.ledger.Earnings;
import org.agoradb.ledger.Ledger;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;

/** The other sites, as this one buys from them when it is a contractor. */
record Wholesale(Broker broker, Peers peers, Ledger ledger) implements Suppliers {

    @Override
    public Map<SiteId, Quotes> canvass(RequestForBids request) {
        return broker.canvass(request);
    }

    @Override
    public Optional<SiteId> idlest(Task task, Collection<String> except) {
        return broker.candidates().idlest(task, except);
    }

    @Override
    public Channel channel(SiteId site) {
        return peers.channel(site);
    }

    @Override
    public void pay(String attempt, Bid bid, Duration actual) {
        String query = Bids.query(Origin.newBuilder().setQuery(attempt).build());
        String reason = "task " + bid.task() + ": subcontract";
        ledger.payOnce(attempt + " " + reason, bid.site(), Earnings.of(bid.cost(), bid.delay(), actual), reason, query);
    }
}
