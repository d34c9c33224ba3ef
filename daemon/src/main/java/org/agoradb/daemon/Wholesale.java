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
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;

/** The other sites, as this one buys from them when it is a contractor. */
record Wholesale(Broker broker, Peers peers) implements Suppliers {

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
    public void pay(String attempt, Bid bid, Duration actual) {}
}
