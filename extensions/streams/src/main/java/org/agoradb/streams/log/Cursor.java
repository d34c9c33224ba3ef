package org.agoradb.streams.log;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.proto.StreamEntry;
import org.agoradb.proto.StreamHead;
import org.agoradb.proto.StreamPosition;

/** One reader's way through a log. It fails once entries may have been taken back. */
final class Cursor implements AutoCloseable {
    private static final int STRETCH_BYTES = 256 << 10;

    private final Log log;
    private final String stream;
    private final long generation;
    private final Segments.Reader disk;

    Cursor(Log log, String stream) {
        this.log = log;
        this.stream = stream;
        this.generation = log.generation();
        this.disk = log.segments.new Reader();
    }

    /** The entries after one and up to another, or as many of them as make a message. */
    List<StreamEntry> read(long after, long upTo) {
        List<StreamEntry> entries = new ArrayList<>();
        for (long index = after + 1, bytes = 0; index <= upTo && bytes < STRETCH_BYTES; index++) {
            StreamEntry entry = entry(index).orElseThrow(this::gone);
            entries.add(entry);
            bytes += entry.getSerializedSize();
        }
        check();
        return entries;
    }

    void check() {
        if (log.generation() != generation) {
            throw Problem.NOT_SERVING.with("no longer leading the stream");
        }
    }

    /** Refuses a place that is not in this log. */
    void verify(StreamPosition position) {
        if (position.getIndex() > log.head().getIndex()
                || (position.getStamp() != 0
                        && entry(position.getIndex())
                                .filter(entry -> entry.getStamp() != position.getStamp())
                                .isPresent())) {
            throw Problem.EVENTS_GONE.with(
                    stream, "the last events that the query has read: they were lost when another site took it over");
        }
    }

    /** The place before the first event from a time on or, with no time, after the last that is acknowledged. */
    StreamHead.Builder locate(OptionalLong from) {
        long last = log.acknowledged();
        StreamEntry end = entry(last).orElse(Segments.NOTHING);
        StreamHead.Builder head = StreamHead.newBuilder().setLast(last).setPosition(Entries.position(end));
        try {
            StreamEntry first = log.segments.opening(log.segments.first()).orElse(Segments.NOTHING);
            head.setRetainedEvents(Math.max(0, end.getTotalEvents() - first.getTotalEvents() + first.getEventsCount()));
            if (from.isPresent() && last > 0 && end.getHighest() >= from.getAsLong()) {
                long index = log.segments.seek(from.getAsLong());
                StreamPosition before =
                        StreamPosition.newBuilder().setIndex(index - 1).build();
                for (StreamEntry entry = entry(index).orElseThrow(this::gone);
                        entry.getHighest() < from.getAsLong();
                        entry = entry(++index).orElseThrow(this::gone)) {
                    before = Entries.position(entry);
                }
                head.setPosition(before).setIncomplete(first.getHighestBefore() >= from.getAsLong());
            }
        } catch (IOException e) {
            throw Durably.failure(e);
        }
        check();
        return head;
    }

    private Optional<StreamEntry> entry(long index) {
        try {
            Optional<StreamEntry> entry = log.inMemory(index);
            return entry.isPresent() ? entry : disk.read(index);
        } catch (IOException | AgoraException e) {
            check();
            throw e instanceof IOException failure ? Durably.failure(failure) : (AgoraException) e;
        }
    }

    private AgoraException gone() {
        check();
        return Problem.EVENTS_GONE
                .with(stream, "the events that the query would read next")
                .hint("They are older than its RETENTION.");
    }

    @Override
    public void close() {
        try {
            disk.close();
        } catch (IOException e) {
            throw Durably.failure(e);
        }
    }
}
