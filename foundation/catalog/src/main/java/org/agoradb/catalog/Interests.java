package org.agoradb.catalog;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The topics that a site of a large federation keeps in its cache. */
final class Interests {
    private static final int MOST_FOLLOWED = 512;
    private static final Duration LOAN = Duration.ofMinutes(1);

    private final Ticker ticker;

    /** What statements have named, the least lately first. The yellow pages bring news of these. */
    private final Set<Topic> followed = new LinkedHashSet<>();

    /** What was only asked about, and when. */
    private final Map<Topic, Long> borrowed = new HashMap<>();

    Interests(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Gives those that it was not following. */
    synchronized Set<Topic> follow(Collection<Topic> topics) {
        Set<Topic> fresh = new LinkedHashSet<>();
        for (Topic topic : topics) {
            if (!followed.remove(topic)) {
                fresh.add(topic);
            }
            followed.add(topic);
            if (followed.size() > MOST_FOLLOWED) {
                followed.remove(followed.iterator().next());
            }
        }
        return fresh;
    }

    synchronized void borrow(Collection<Topic> topics) {
        topics.forEach(topic -> borrowed.put(topic, ticker.read()));
    }

    synchronized Set<Topic> followed() {
        return new LinkedHashSet<>(followed);
    }

    synchronized Set<Topic> all() {
        Set<Topic> all = followed();
        all.addAll(borrowed.keySet());
        return all;
    }

    synchronized boolean hasBorrowed(Topic topic) {
        return borrowed.containsKey(topic);
    }

    /** Gives whether any loan has ended. */
    synchronized boolean expire() {
        return borrowed.values().removeIf(since -> ticker.read() - since > LOAN.toNanos());
    }
}
