package org.agoradb.streams.host;

import org.agoradb.core.plan.Operator;
import org.agoradb.core.schema.Streaming;
import org.agoradb.proto.FlowCheckpoint;
import org.agoradb.proto.Origin;

/**
 * A query to be run.
 *
 * @param durable whether its results are to be stored, so that it reads only acknowledged events and takes checkpoints
 */
public record Order(
        String name, Operator plan, Origin origin, Streaming.Start start, FlowCheckpoint from, boolean durable) {
    /** The checkpoint of a query that has read nothing yet. */
    public static FlowCheckpoint beginning(Streaming.Start start) {
        FlowCheckpoint.Builder checkpoint =
                FlowCheckpoint.newBuilder().setHighest(Long.MIN_VALUE).setWatermark(Long.MIN_VALUE);
        start.positions()
                .forEach(position -> checkpoint
                        .addPositionsBuilder()
                        .setTable(position.stream().toString())
                        .setIndex(position.index())
                        .setStamp(position.stamp())
                        .setSilent(position.silent()));
        return checkpoint.build();
    }
}
