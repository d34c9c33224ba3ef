package org.agoradb.bidder.pricing;

import java.util.OptionalDouble;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Capacity;
import org.agoradb.core.market.Money;

/** What the bidder asks of its owner's policy, and tells it. Any thread may call, on a query's path. */
public interface Pricing {

    /** One buyer's request for one task. */
    record Request(String query, TaskId task, SiteId buyer) {}

    /** Changes nothing, so it also serves for plans that are only being compared. */
    Price price(Job job);

    /** A request that may lead to an award got this answer. Purchase orders are told here too. */
    void answered(Request request, Job job, Price answer);

    /** The site has taken the task on at the price that it answered. A query that is tried again may repeat this. */
    void awarded(Request request);

    void delivered(Request request);

    /**
     * Heard a second or so after an auction that was decided by price, whether or not this site won it.
     *
     * @param rival the best price among the other sites
     */
    void rivalled(Request request, Money rival);

    /** Whether a buyer could use one of the offers now, for a task that meets its condition. */
    boolean hasOfferFor(SiteId buyer);

    Capacity capacity();

    /** What the site adds to the price of work that it buys from others, as a share; empty if it buys none. */
    OptionalDouble margin();
}
