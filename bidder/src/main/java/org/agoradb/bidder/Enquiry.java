package org.agoradb.bidder;

import java.time.Duration;
import java.util.List;
import org.agoradb.bidder.pricing.Pricing;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.wire.Bids;
import org.agoradb.proto.Origin;

/**
 * Who asks for work.
 *
 * @param contractors the sites through which the request has come since its home site, in order
 */
record Enquiry(Origin origin, List<String> contractors) {

    SiteId buyer() {
        return Bids.buyer(origin, contractors);
    }

    Duration staleness() {
        return Duration.ofNanos(origin.getMaxStalenessNanos());
    }

    Pricing.Request about(TaskId task) {
        return new Pricing.Request(Bids.query(origin), task, buyer());
    }
}
