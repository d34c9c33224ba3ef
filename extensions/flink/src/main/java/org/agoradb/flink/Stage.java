package org.agoradb.flink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.agoradb.proto.FlowSpec;
import org.agoradb.proto.Round;
import org.agoradb.streams.flow.Station;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** A Flink task that is one {@link Station}. */
final class Stage extends RichFlatMapFunction<Tuple2<Integer, byte[]>, Tuple2<Integer, byte[]>> {
    private static final long serialVersionUID = 1;

    private final byte[] flow;
    private final int number;
    private transient @Nullable Station station;

    Stage(byte[] flow, int number) {
        this.flow = flow;
        this.number = number;
    }

    @Override
    public void open(OpenContext context) throws IOException {
        station = new Station(
                FlowSpec.parseFrom(flow),
                number,
                getRuntimeContext().getTaskInfo().getIndexOfThisSubtask());
    }

    @Override
    public void flatMap(Tuple2<Integer, byte[]> parcel, Collector<Tuple2<Integer, byte[]>> next) throws IOException {
        requireNonNull(station)
                .accept(
                        Round.parseFrom(parcel.f1),
                        (round, task) -> next.collect(Tuple2.of(task, round.toByteArray())));
    }

    @Override
    public void close() {
        if (station != null) {
            station.close();
        }
    }
}
