package org.agoradb.streams.log;

import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.LoggingGrpc;
import org.agoradb.proto.StreamEntry;
import org.agoradb.proto.Stretch;
import org.agoradb.proto.TailRequest;
import org.jspecify.annotations.Nullable;

/** Reads a stream's log from a place on, from whichever site leads it. */
public final class Tailer implements AutoCloseable {
    private static final Duration SILENCE = Duration.ofSeconds(5);

    private record Line(SiteId leader, BlockingClientCall<?, Stretch> call) {}

    private final Leaders leaders;
    private final TableDefinition stream;
    private final TailRequest.Builder request;
    private final Queue<StreamEntry> entries = new ArrayDeque<>();
    private @Nullable Line line;
    private long through;
    private long heardAt;

    public Tailer(Leaders leaders, TableDefinition stream, TailRequest request) {
        this.leaders = leaders;
        this.stream = stream;
        this.request = request.toBuilder();
    }

    /** Those that have come and have not been taken. */
    public Queue<StreamEntry> entries() {
        return entries;
    }

    /** No entry that has yet to come has this stamp or an earlier one. */
    public long through() {
        return through;
    }

    /** Waits for so long for news. Finding the leader may take longer. */
    public void fetch(Duration patience, Runnable check) {
        Line current = line;
        if (current == null) {
            line = leaders.ask(stream, check, this::open);
            return;
        }
        try {
            if (!read(current, patience) && System.nanoTime() - heardAt > SILENCE.toNanos()) {
                close();
            }
        } catch (StatusException e) {
            close();
            AgoraException failure = Failures.fromAwaitedCall(e, current.leader);
            if (!Leaders.passes(failure)) {
                throw failure;
            }
        }
    }

    private Line open(SiteId holder, LoggingGrpc.LoggingBlockingV2Stub stub) throws StatusException {
        Line opened = new Line(holder, stub.tail(request.build()));
        if (!read(opened, SILENCE)) {
            opened.call.cancel("it is silent", null);
            throw Status.DEADLINE_EXCEEDED.asException();
        }
        return opened;
    }

    private boolean read(Line from, Duration patience) throws StatusException {
        Stretch stretch;
        try {
            stretch = from.call.read(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        }
        if (stretch == null) {
            throw Status.UNAVAILABLE.asException();
        }
        for (StreamEntry entry : stretch.getEntriesList()) {
            entries.add(entry);
            request.getAfterBuilder().setIndex(entry.getIndex()).setStamp(entry.getStamp());
            through = Math.max(through, entry.getStamp());
        }
        through = Math.max(through, stretch.getThrough());
        heardAt = System.nanoTime();
        return true;
    }

    @Override
    public void close() {
        if (line != null) {
            line.call.cancel("it is no longer read", null);
        }
        line = null;
    }
}
