package org.agoradb.coordinator.choice;

import java.util.List;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;

/**
 * A task up for auction.
 *
 * @param inputs what other tasks send to it
 * @param resultBytes what it sends to the home site, if it is the plan's last task
 * @param bids at least one
 */
public record Lot(TaskId task, int stride, List<Shipment> inputs, double resultBytes, List<Bid> bids) {
    public record Shipment(TaskId producer, double bytes) {}
}
