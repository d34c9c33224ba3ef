package org.agoradb.coordinator.session;

import java.util.List;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.thread.Line;

/** Lets clients' batches run side by side while they fit in half the heap, and has the rest wait their turn. */
final class BatchQueue {
    /** On its way to storage a value may be an object in several lists, and its bytes are copied several times. */
    private static final int BYTES_PER_VALUE = 100;

    private static final int COPIES = 6;

    /** One that waits is only its bytes, so those that wait may weigh this many times what runs. */
    private static final int WAITING_FACTOR = 4;

    private final long room;
    private final Line<Thread> turns = new Line<>(this, waiters -> waiters.get(0));
    private long running;
    private long waiting;

    BatchQueue(Memory memory) {
        room = memory.heap() / 2;
    }

    /** A batch that is larger than all the room runs alone. {@code check} may end the wait by throwing. */
    void run(List<? extends List<?>> rows, long wireBytes, Runnable check, Runnable work) {
        long values = rows.stream().mapToLong(List::size).sum();
        long bytes = Math.min(room, values * BYTES_PER_VALUE + wireBytes * COPIES);
        enter(bytes, check);
        try {
            work.run();
        } finally {
            leave(bytes);
        }
    }

    private synchronized void enter(long bytes, Runnable check) {
        if (waiting + bytes > room * WAITING_FACTOR) {
            throw AgoraException.outOfMemory("too many batches are waiting at this site");
        }
        waiting += bytes;
        try {
            turns.await(Thread.currentThread(), () -> running + bytes <= room, check);
            running += bytes;
        } finally {
            waiting -= bytes;
        }
    }

    private synchronized void leave(long bytes) {
        running -= bytes;
        notifyAll();
    }
}
