package org.agoradb.fragmentmarket;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.agoradb.catalog.Arrival;
import org.agoradb.catalog.Copies;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.transactions.Answers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has a site's lagging copies follow their owners: each on its period, and whenever a reader needs more. */
final class Refresher implements Copies.Feed {
    private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Depot depot;
    private final Follower follower;
    private final Executor threads;

    /** The copies that are being refreshed, or whose last refresh has just failed. */
    private final Set<FragmentId> busy = ConcurrentHashMap.newKeySet();

    Refresher(Depot depot, Follower follower, Executor threads) {
        this.depot = depot;
        this.follower = follower;
        this.threads = threads;
    }

    void tick() {
        for (TableDefinition table : depot.holdings().tables()) {
            for (Fragment fragment : table.placement().fragments()) {
                fragment.copyAt(depot.self()).flatMap(Copy::refresh).ifPresent(period -> {
                    FragmentId id = new FragmentId(table.id(), fragment.number());
                    if (depot.holdings().copies().standing(id).age().compareTo(period) >= 0 && busy.add(id)) {
                        threads.execute(() -> refresh(Arrival.of(table, fragment)));
                    }
                });
            }
        }
    }

    private void refresh(Arrival copy) {
        try {
            follower.refresh(copy);
        } catch (AgoraException e) {
            LOG.debug(
                    "The copy of fragment {} of {} goes on ageing",
                    copy.id().number(),
                    copy.table().name(),
                    e);
            Uninterruptibles.sleepUninterruptibly(RETRY);
        } finally {
            busy.remove(copy.id());
        }
    }

    /** A reader that gives up leaves the feed to finish, since the next one would need it too. */
    @Override
    public void catchUp(TableDefinition table, Fragment fragment, Timestamp snapshot, Runnable check) {
        Answers.await(
                CompletableFuture.runAsync(() -> follower.catchUp(Arrival.of(table, fragment), snapshot), threads),
                check);
    }
}
