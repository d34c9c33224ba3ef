package org.agoradb.core.thread;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.agoradb.core.error.AgoraException;

/** Threads that wait their turn for room in something. Its monitor guards the line, and is notified when room is freed. */
public final class Line<T> {
    /** How often a waiter looks whether it was stopped, or room has come unannounced. */
    private static final Duration LOOK_EVERY = Duration.ofMillis(25);

    private final Object monitor;
    private final Function<List<T>, T> first;
    private final List<T> waiting = new ArrayList<>();

    /** {@code first} picks who goes next among the waiters, which are in the order of their coming. */
    public Line(Object monitor, Function<List<T>, T> first) {
        this.monitor = monitor;
        this.first = first;
    }

    /** Returns once the waiter is first and has room. The caller holds the monitor; {@code check} may throw. */
    public void await(T waiter, BooleanSupplier hasRoom, Runnable check) {
        waiting.add(waiter);
        try {
            while (!waiter.equals(first.apply(waiting)) || !hasRoom.getAsBoolean()) {
                check.run();
                monitor.wait(LOOK_EVERY.toMillis());
            }
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        } finally {
            waiting.remove(waiter);
            monitor.notifyAll();
        }
    }
}
