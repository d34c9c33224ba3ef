package org.agoradb.daemon;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads made on demand, up to a bound. Closing never interrupts them, as that would close Derby's files. */
final class Pool implements Executor, AutoCloseable {
    /** Plans are trees, walked by recursion. Only the pages that are touched take memory. */
    private static final long STACK_BYTES = 32 << 20;

    private static final Duration LAST_WORK = Duration.ofSeconds(10);

    private final ThreadPoolExecutor threads;

    Pool(String name, int most) {
        threads = new ThreadPoolExecutor(0, most, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), named(name));
    }

    static ThreadFactory named(String name) {
        AtomicInteger count = new AtomicInteger();
        return work -> {
            Thread thread = new Thread(null, work, name + "-" + count.incrementAndGet(), STACK_BYTES);
            thread.setDaemon(true);
            return thread;
        };
    }

    @Override
    public void execute(Runnable work) {
        threads.execute(work);
    }

    @Override
    public void close() {
        threads.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, LAST_WORK);
    }
}
