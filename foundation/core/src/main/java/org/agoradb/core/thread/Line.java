package org.agoradb.core.thread;

import java.time.Duration;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.agoradb.core.error.Problem;

/** Threads that wait their turn for room in something. Its monitor guards the line, and is notified when room is freed. */
public final class Line<T> {
    /** How often a waiter looks whether it was stopped, or room has come unannounced. */
    private static final Duration LOOK_EVERY = Duration.ofMillis(25);

    private final Object monitor;
    private final Queue<T> waiting;

    /** The empty queue decides who goes first. */
    public Line(Object monitor, Queue<T> waiting) {
        this.monitor = monitor;
        this.waiting = waiting;
    }

    /** Returns once the waiter is first and has room. The caller holds the monitor; {@code check} may throw. */
    public void await(T waiter, BooleanSupplier hasRoom, Runnable check) {
        waiting.add(waiter);
        try {
            while (!waiter.equals(waiting.peek()) || !hasRoom.getAsBoolean()) {
                check.run();
                monitor.wait(LOOK_EVERY.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.CANCELLED.with("an interrupt");
        } finally {
            waiting.remove(waiter);
            monitor.notifyAll();
        }
    }
}
