package org.agoradb.streams.log;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.agoradb.proto.AppendRequest;
import org.agoradb.proto.StreamEntry;
import org.agoradb.proto.StreamPosition;

/** Makes the entries that follow one in a log, and so decides which events are late. */
final class Entries {
    private static final int ENTRY_BYTES = 128 << 10;

    private Entries() {}

    /** An event is late if it is behind the greatest time before it by more than the slack. */
    static List<StreamEntry> of(AppendRequest append, StreamEntry previous, long slack, LongSupplier stamps) {
        List<StreamEntry> entries = new ArrayList<>();
        StreamEntry last = previous;
        for (int next = 0; next < append.getEventsCount(); ) {
            StreamEntry.Builder entry = after(last, stamps).setAppend(append.getId());
            for (long bytes = 0; next < append.getEventsCount() && bytes < ENTRY_BYTES; next++) {
                long time = append.getTimes(next);
                if (time < entry.getFloor()) {
                    entry.addLate(entry.getEventsCount());
                } else if (time > entry.getHighest()) {
                    entry.setHighest(time).setFloor(time - slack);
                }
                entry.addEvents(append.getEvents(next)).addTimes(time);
                bytes += append.getEvents(next).size();
            }
            last = entry.setTotalEvents(last.getTotalEvents() + entry.getEventsCount())
                    .setTotalLate(last.getTotalLate() + entry.getLateCount())
                    .setMore(next < append.getEventsCount())
                    .build();
            entries.add(last);
        }
        return entries;
    }

    static StreamEntry timeOut(StreamEntry previous, LongSupplier stamps) {
        return after(previous, stamps).setSilent(true).build();
    }

    static StreamPosition position(StreamEntry entry) {
        return StreamPosition.newBuilder()
                .setIndex(entry.getIndex())
                .setStamp(entry.getStamp())
                .setSilent(entry.getSilent())
                .build();
    }

    private static StreamEntry.Builder after(StreamEntry previous, LongSupplier stamps) {
        return StreamEntry.newBuilder()
                .setIndex(previous.getIndex() + 1)
                .setStamp(Math.max(stamps.getAsLong(), previous.getStamp() + 1))
                .setHighestBefore(previous.getHighest())
                .setHighest(previous.getHighest())
                .setFloor(previous.getFloor())
                .setTotalEvents(previous.getTotalEvents())
                .setTotalLate(previous.getTotalLate());
    }
}
