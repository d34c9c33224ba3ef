package org.agoradb.streams.log;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.proto.AppendRequest;
import org.agoradb.proto.StreamEntry;
import org.agoradb.proto.StreamPosition;

/** One stream's entries at one holder: the latest in memory, where readers find them at once, and the rest on disk. Only its {@link Keeper} changes the disk. */
final class Log implements AutoCloseable {
    private static final long RECENT_BYTES = 4 << 20;
    private static final long MOST_UNSYNCED_BYTES = 64 << 20;
    private static final int REMEMBERED_APPENDS = 65_536;

    /** What an event or an entry takes in memory besides its bytes. */
    private static final int OVERHEAD = 64;

    final Segments segments;
    private final LongSupplier stamps;
    private final NavigableMap<Long, StreamEntry> recent = new TreeMap<>();
    private final Map<String, StreamPosition> appends = new LinkedHashMap<>();
    private StreamEntry head = Segments.NOTHING;
    private long recentBytes;
    private long synced;
    private long acknowledged;

    /** Counts the times that entries may have been taken back. */
    private long generation;

    private BooleanSupplier serving = () -> false;
    private long quietSince = System.nanoTime();
    private boolean nudged;

    Log(Path folder, LongSupplier stamps) throws IOException {
        this.segments = new Segments(folder);
        this.stamps = stamps;
        cut(Long.MAX_VALUE);
    }

    /** Serves producers and readers whenever this holds. */
    synchronized void serveWhile(BooleanSupplier condition) {
        serving = condition;
    }

    synchronized boolean isServing() {
        return serving.getAsBoolean();
    }

    synchronized StreamEntry head() {
        return head;
    }

    synchronized long synced() {
        return synced;
    }

    synchronized long acknowledged() {
        return acknowledged;
    }

    synchronized long generation() {
        return generation;
    }

    /** Returns once the events are acknowledged, if that is within the patience. */
    synchronized StreamPosition append(AppendRequest request, long slack, Duration patience) {
        if (!isServing() || recentBytes > MOST_UNSYNCED_BYTES) {
            throw Problem.NOT_SERVING.with("not taking the stream's events");
        }
        if (!appends.containsKey(request.getId())) {
            Entries.of(request, head, slack, stamps).forEach(this::add);
        }
        StreamPosition end = requireNonNull(appends.get(request.getId()));
        long since = generation;
        if (!await(() -> acknowledged >= end.getIndex() || generation != since, patience) || generation != since) {
            throw Problem.OUTCOME_UNKNOWN.with("the events have not been found durable");
        }
        return end;
    }

    /** Logs a time-out, if the stream could have taken events for so long and has had none. Gives the time until it could next. */
    synchronized Duration timeOutAfter(Duration timeout) {
        if (!isServing() || acknowledged < head.getIndex()) {
            quietSince = System.nanoTime();
        }
        Duration left = timeout.minusNanos(System.nanoTime() - quietSince);
        if (left.isNegative() && !head.getSilent()) {
            add(Entries.timeOut(head, stamps));
        }
        return left.isNegative() ? timeout : left;
    }

    private void add(StreamEntry entry) {
        head = entry;
        recent.put(entry.getIndex(), entry);
        recentBytes += weight(entry);
        remember(entry);
        notifyAll();
    }

    private static long weight(StreamEntry entry) {
        return entry.getSerializedSize() + OVERHEAD * (entry.getEventsCount() + 4L);
    }

    private void remember(StreamEntry entry) {
        if (!entry.getMore() && !entry.getSilent()) {
            appends.put(entry.getAppend(), Entries.position(entry));
        }
        if (appends.size() > REMEMBERED_APPENDS) {
            appends.remove(appends.keySet().iterator().next());
        }
    }

    /** Writes what is only in memory. */
    void sync(long span) throws IOException {
        List<StreamEntry> fresh;
        synchronized (this) {
            fresh = List.copyOf(recent.tailMap(synced, false).values());
        }
        segments.write(fresh, span);
        synchronized (this) {
            synced += fresh.size();
            while (recentBytes > RECENT_BYTES && recent.firstKey() <= synced) {
                recentBytes -= weight(requireNonNull(recent.pollFirstEntry()).getValue());
            }
        }
    }

    synchronized void acknowledge(long index) {
        if (index > acknowledged) {
            acknowledged = index;
            quietSince = System.nanoTime();
            notifyAll();
        }
    }

    /** Takes in a leader's entries. */
    void copy(List<StreamEntry> entries, long span) throws IOException {
        segments.write(entries, span);
        synchronized (this) {
            entries.forEach(this::remember);
            head = segments.last();
            synced = head.getIndex();
        }
    }

    /** Keeps the whole appends that are on disk up to an entry, and ends every wait and every reading. */
    synchronized void cut(long keep) throws IOException {
        halt();
        segments.recover(keep, this::remember);
        head = segments.last();
        synced = head.getIndex();
        appends.values().removeIf(end -> end.getIndex() > synced);
    }

    private synchronized void halt() {
        serving = () -> false;
        generation++;
        recent.clear();
        recentBytes = 0;
        acknowledged = 0;
        quietSince = System.nanoTime();
        notifyAll();
    }

    synchronized Optional<StreamEntry> inMemory(long index) {
        return index == head.getIndex() ? Optional.of(head) : Optional.ofNullable(recent.get(index));
    }

    /** Waits for an entry past one, and gives the last that may be read. An {@code eager} reader does not wait for the disk. */
    synchronized long awaitPast(long index, boolean eager, Duration patience) {
        long since = generation;
        boolean unused = await(() -> (eager ? head.getIndex() : acknowledged) > index || generation != since, patience);
        return eager ? head.getIndex() : acknowledged;
    }

    /** A stamp at or below which no entry will follow this one; 0 if one has already. */
    synchronized long quietThrough(long index) {
        return index == head.getIndex() && isServing() ? stamps.getAsLong() : 0;
    }

    /** The keeper's wait for something to write, or for a {@link #nudge}. */
    synchronized void awaitWork(Duration patience) {
        boolean unused = await(() -> nudged || head.getIndex() > synced, patience);
        nudged = false;
    }

    synchronized void nudge() {
        nudged = true;
        notifyAll();
    }

    private synchronized boolean await(BooleanSupplier condition, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        }
        return condition.getAsBoolean();
    }

    @Override
    public void close() throws IOException {
        halt();
        segments.close();
    }
}
