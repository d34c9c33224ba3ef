package org.agoradb.core.estimate;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;

/** Sizes each task once, however often it is priced, awarded and admitted in a short while. */
public final class Efforts {
    private static final int MOST_TASKS = 2000;

    /** Statistics are no fresher. */
    private static final Duration LIFE = Duration.ofSeconds(2);

    private final Statistics statistics;
    private final Cache<Task, Effort> byIdentity = CacheBuilder.newBuilder()
            .weakKeys()
            .maximumSize(MOST_TASKS)
            .expireAfterWrite(LIFE)
            .build();

    public Efforts(Statistics statistics) {
        this.statistics = statistics;
    }

    public Effort of(Task task) {
        Effort effort = byIdentity.getIfPresent(task);
        if (effort == null) {
            effort = Effort.of(task, statistics);
            byIdentity.put(task, effort);
        }
        return effort;
    }
}
