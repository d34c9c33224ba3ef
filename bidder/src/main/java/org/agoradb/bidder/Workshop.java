package org.agoradb.bidder;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Task;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/** Where this site's tasks run. */
public interface Workshop {

    /** Hears how tasks go, from their own threads. */
    interface Progress {
        /** Waits while the buyer is not reading. */
        void rows(List<List<@Nullable Object>> rows);

        /** {@code alone} is how long the task would have taken with the site to itself. */
        void finished(Delivery.Report report, Duration alone);

        /** The rows from here on are to be compressed. Any thread may say so. */
        void compress();

        void failed(AgoraException failure);
    }

    /** Over this site's fragments as they are. */
    Effort effort(Task task);

    /** The part of that which comes before the first row. */
    Effort untilFirstRow(Task task);

    /** Why it could not run the task now, if it knows of a reason. */
    Optional<String> obstacle(Task task);

    /** What the publishers of a task's functions ask for it. */
    List<Quotes.Royalty> royalties(Task task);

    /** Passes on a royalty from a task that was delivered. */
    void pay(Quotes.Royalty royalty, String query);

    /** Running and queued tasks for each core. */
    double load();

    /** Hears of a task that was delivered, at this price. */
    void delivered(Task task, SiteId buyer, Money price);

    /** A task's rows, read on this thread; empty unless it only finds a few by key. It fails rather than wait. */
    Optional<List<List<@Nullable Object>>> readByKey(Task task, Snapshot snapshot);

    /** Starts tasks without waiting for them, and gives the way to stop them. */
    Runnable start(Origin origin, Snapshot snapshot, List<Task> tasks, Map<TaskId, SiteId> winners, Progress progress);
}
