package org.agoradb.fragmentmarket;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.BindableService;
import io.grpc.Context;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Holdings;
import org.agoradb.catalog.Reconciler;
import org.agoradb.catalog.Succession;
import org.agoradb.core.error.Problem;
import org.agoradb.core.thread.Chores;
import org.agoradb.sitemanager.SiteManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A site's part in moving fragments: as the one that asks, as their owner, and as their new holder. */
public final class FragmentMarket implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FragmentMarket.class);
    private static final Duration REFRESH_TICK = Duration.ofMillis(100);
    private static final Duration HOUSEKEEPING_TICK = Duration.ofSeconds(1);
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(10);

    private final Holdings holdings;
    private final Reconciler reconciler;
    private final Succession succession;
    private final Reshaper reshaper;
    private final Feeder feeder;
    private final Follower follower;
    private final Receiver receiver;
    private final Refresher refresher;
    private final Context.CancellableContext open = Context.ROOT.withCancellation();

    /** Not bounded: there is a thread for each feed, and one that was queued could hold up a hand-over. */
    private final ExecutorService feeds = Executors.newCachedThreadPool(Chores.named("feed"));

    private final ScheduledExecutorService chores = Executors.newScheduledThreadPool(4, Chores.named("fragments"));

    public FragmentMarket(Depot depot, Catalog catalog, SiteManager manager) {
        Throttle throttle = new Throttle(() -> manager.runningTasks() > 0);
        this.holdings = depot.holdings();
        this.reconciler = new Reconciler(depot.self(), catalog, holdings, depot.transactions());
        this.succession = catalog.succession();
        this.reshaper = new Reshaper(catalog, depot.transactions(), depot.peers());
        this.feeder = new Feeder(depot, throttle, feeds);
        this.follower = new Follower(depot, throttle, open);
        this.receiver = new Receiver(depot, follower, manager::prepare, feeds);
        this.refresher = new Refresher(depot, follower, feeds);
        holdings.copies().fedBy(refresher);
    }

    public List<BindableService> services() {
        return List.of(feeder, receiver);
    }

    public Reshaper reshaper() {
        return reshaper;
    }

    public void listen(UpdateListener listener) {
        follower.listen(listener);
    }

    /** Asks whether any fragment changed hands while the site was down, and starts to refresh its lagging copies. */
    public void start() {
        reconciler.tick();
        Chores.repeat(chores, HOUSEKEEPING_TICK, HOUSEKEEPING_TICK, reconciler::tick);
        Chores.repeat(chores, Duration.ZERO, Succession.TICK, succession::tick);
        Chores.repeat(chores, HOUSEKEEPING_TICK, HOUSEKEEPING_TICK, holdings.arrivals()::sweep);
        Chores.repeat(chores, REFRESH_TICK, REFRESH_TICK, refresher::tick);
    }

    @Override
    public void close() {
        open.cancel(Problem.SHUTTING_DOWN.with());
        for (ExecutorService threads : List.of(chores, feeds)) {
            // An interrupt would close Derby's files under it.
            threads.shutdown();
            if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, CLOSING_PATIENCE)) {
                LOG.warn("Stopping although a fragment is still on its way");
            }
        }
    }
}
