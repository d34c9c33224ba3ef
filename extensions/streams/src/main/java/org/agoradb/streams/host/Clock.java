package org.agoradb.streams.host;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.agoradb.proto.FlowCheckpoint;
import org.agoradb.proto.StreamEntry;

/**
 * One query's event time, which follows from the logs alone.
 *
 * <p>The watermark is the least floor of the streams that have not timed out. When all have, whatever waits is flushed, and the watermark moves past the windows that this closes.
 */
final class Clock {
    /** An entry's events by what becomes of them; the late ones by their place in it. */
    record Verdict(List<ByteString> onTime, List<Integer> late, boolean flush) {}

    private final FlowCheckpoint.Builder state;
    private final long startingAt;
    private final Optional<LongUnaryOperator> reopening;

    /** With no {@code reopening} the query keeps no state, and nothing is late for it. */
    Clock(FlowCheckpoint from, long startingAt, Optional<LongUnaryOperator> reopening) {
        this.state = from.toBuilder().clearState();
        this.startingAt = startingAt;
        this.reopening = reopening;
    }

    long watermark() {
        return state.getWatermark();
    }

    long latest() {
        return state.getHighest();
    }

    /** All but the operators' state and the count of results. */
    FlowCheckpoint.Builder checkpoint() {
        return state.clone();
    }

    Verdict admit(int stream, StreamEntry entry) {
        List<ByteString> onTime = new ArrayList<>(entry.getEventsCount());
        List<Integer> late = new ArrayList<>();
        Set<Integer> behindSlack = Set.copyOf(entry.getLateList());
        long highest = state.getHighest();
        for (int i = 0; i < entry.getEventsCount(); i++) {
            long time = entry.getTimes(i);
            if (time < startingAt) {
                continue;
            }
            if (reopening.isPresent() && (time < watermark() || (!behindSlack.isEmpty() && behindSlack.contains(i)))) {
                late.add(i);
            } else {
                onTime.add(entry.getEvents(i));
                highest = Math.max(highest, time);
            }
        }
        state.setHighest(highest)
                .setEvents(state.getEvents() + onTime.size() + late.size())
                .setLate(state.getLate() + late.size());
        state.setPositions(
                stream,
                state.getPositions(stream).toBuilder()
                        .setIndex(entry.getIndex())
                        .setStamp(entry.getStamp())
                        .setSilent(entry.getSilent())
                        .setFloor(entry.getFloor()));

        OptionalLong floor = state.getPositionsList().stream()
                .filter(position -> !position.getSilent())
                .mapToLong(position -> position.hasFloor() ? position.getFloor() : Long.MIN_VALUE)
                .min();
        boolean flush = floor.isEmpty() && reopening.isPresent() && highest > Long.MIN_VALUE;
        state.setWatermark(
                Math.max(watermark(), flush ? reopening.get().applyAsLong(highest) : floor.orElse(Long.MIN_VALUE)));
        return new Verdict(onTime, late, flush);
    }
}
