package org.agoradb.transactions;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;

/** Simulated time and chance. Everything happens on one thread, in an order that the seed alone decides. */
final class World {
    /** Unwinds a site that has just crashed. It is an error so that the site's code cannot clean up. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1;
    }

    private record Event(long millis, long number, Runnable action) {}

    final Random random;
    final List<String> bugs = new ArrayList<>();
    final List<String> trace = new ArrayList<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::number));
    private long millis;
    private long scheduled;

    /** Whether messages are lost and sites crash. */
    boolean hostile = true;

    World(long seed) {
        this.random = new Random(seed);
    }

    long millis() {
        return millis;
    }

    boolean mishap(double chance) {
        return hostile && random.nextDouble() < chance;
    }

    void after(long delay, Runnable action) {
        events.add(new Event(millis + delay, scheduled++, action));
    }

    /** Mostly soon, sometimes much later, so that messages overtake each other. */
    void soon(Runnable action) {
        after(random.nextInt(mishap(0.05) ? 1500 : 20), action);
    }

    /** Lets some work go on by itself. It may fail as the protocol allows, but not by a bug. */
    void detach(CompletableFuture<?> work) {
        var unused = work.whenComplete((value, failure) -> {
            if (failure != null
                    && !(failure.getCause() instanceof Crash)
                    && AgoraException.of(failure).is(Problem.INTERNAL)) {
                bugs.add(AgoraException.of(failure).getMessage());
            }
        });
    }

    void runUntil(long end) {
        while (!events.isEmpty() && events.peek().millis() <= end) {
            Event event = events.poll();
            millis = event.millis();
            try {
                event.action().run();
            } catch (Crash crash) {
                trace.add(millis + " crash");
            }
        }
    }
}
