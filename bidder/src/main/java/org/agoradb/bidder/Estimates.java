package org.agoradb.bidder;

import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.market.Capacity;

/** What a task would take here now, given the work that the site has promised already. */
final class Estimates {
    private final DelayModel model;
    private final Supplier<Capacity> capacity;
    private final int cores;
    private final Set<Promise> promised = ConcurrentHashMap.newKeySet();

    Estimates(DelayModel model, Supplier<Capacity> capacity, int cores) {
        this.model = model;
        this.capacity = capacity;
        this.cores = cores;
    }

    /** A task waits until few enough are ahead of it, and then shares the cores with the rest while they last. */
    Duration delay(Effort effort) {
        double own = model.seconds(effort);
        if (promised.isEmpty()) {
            return Effort.delay(own);
        }
        int room = capacity.get().tasks();
        double[] ahead = promised.stream()
                .mapToDouble(promise -> promise.seconds)
                .sorted()
                .toArray();
        int queued = Math.max(0, ahead.length - room + 1);
        double waiting = Arrays.stream(ahead, 0, queued).sum();
        double sharing = Arrays.stream(ahead, queued, ahead.length)
                .map(other -> Math.min(own, other))
                .sum();
        return Effort.delay(own + (waiting + sharing) / Math.min(room, cores));
    }

    /** Of a task that was over too soon to be promised. */
    void learn(Effort effort, Duration alone) {
        model.learn(effort, alone);
    }

    Promise promise(Effort effort) {
        Promise promise = new Promise(effort);
        promised.add(promise);
        return promise;
    }

    /** A task that was awarded. It counts against new bids until it is kept or dropped. */
    final class Promise {
        private final Effort effort;
        private final double seconds;

        private Promise(Effort effort) {
            this.effort = effort;
            this.seconds = model.seconds(effort);
        }

        void kept(Duration alone) {
            drop();
            model.learn(effort, alone);
        }

        void drop() {
            promised.remove(this);
        }
    }
}
