package org.agoradb.bidder;

import io.grpc.Channel;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.plan.Task;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;

/** The other sites, as a contractor needs them. Neither the home site nor an earlier contractor is ever among them. */
public interface Suppliers {

    /** What each answered. The request's last contractor is this site. */
    Map<SiteId, Quotes> canvass(RequestForBids request);

    /** The least loaded that could run a task. */
    Optional<SiteId> idlest(Task task, Collection<String> except);

    Channel channel(SiteId site);

    /** Pays for a delivered task, once however often it is asked to. */
    void pay(String attempt, Bid bid, Duration actual);
}
