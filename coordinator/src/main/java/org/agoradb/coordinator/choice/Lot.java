package org.agoradb.coordinator.choice;

import java.util.List;
import java.util.function.ToDoubleFunction;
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

    Lot forShares(ToDoubleFunction<TaskId> shares) {
        double own = shares.applyAsDouble(task);
        return new Lot(
                task,
                stride,
                inputs.stream()
                        .map(input -> new Shipment(input.producer, input.bytes * shares.applyAsDouble(input.producer)))
                        .toList(),
                resultBytes * own,
                bids.stream().map(bid -> bid.forShare(own)).toList());
    }
}
