package org.agoradb.coordinator.session;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.agoradb.catalog.Holdings;
import org.agoradb.coordinator.market.Cancellation;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Materialization;
import org.agoradb.core.schema.TableDefinition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refreshes the materialized views that this site owns, each on its period, as a client would by hand. */
public final class ViewRefresher {
    /** How often {@link #tick} should be called. */
    public static final Duration TICK = Duration.ofMillis(100);

    private static final Logger LOG = LoggerFactory.getLogger(ViewRefresher.class);

    private final Home home;
    private final Holdings holdings;
    private final Executor statements;
    private final Map<TableId, Session> running = new ConcurrentHashMap<>();

    /** When each view's last try ended, in {@link System#nanoTime}, so that one that fails waits its period too. */
    private final Map<TableId, Long> lastTried = new ConcurrentHashMap<>();

    public ViewRefresher(Home home, Holdings holdings, Executor statements) {
        this.home = home;
        this.holdings = holdings;
        this.statements = statements;
    }

    public void tick() {
        SiteId self = home.yellowPages().directory().self();
        lastTried.keySet().removeIf(id -> holdings.table(id).isEmpty());
        for (TableDefinition view : holdings.tables()) {
            if (view.placement().fragments().get(0).owner().equals(self)
                    && isDue(view)
                    && !running.containsKey(view.id())) {
                Session session = new Session(home, home.warden().onBehalfOf(view), new Settings(Map.of()));
                running.put(view.id(), session);
                try {
                    statements.execute(() -> refresh(view, session));
                } catch (RejectedExecutionException busy) {
                    running.remove(view.id());
                }
            }
        }
    }

    /** Cancels the refreshes that are under way. */
    public void stop() {
        running.values().forEach(session -> session.end(Problem.SHUTTING_DOWN.with()));
    }

    private boolean isDue(TableDefinition view) {
        Long tried = lastTried.get(view.id());
        return view.materialization()
                .flatMap(Materialization::refresh)
                .filter(period -> tried == null
                        ? holdings.sinceRefresh(view.id()).compareTo(period) >= 0
                        : System.nanoTime() - tried >= period.toNanos())
                .isPresent();
    }

    private void refresh(TableDefinition view, Session session) {
        Cancellation cancellation = new Cancellation();
        session.begin(cancellation);
        try {
            String name = view.name().quoted();
            session.execute("REFRESH MATERIALIZED VIEW " + name, List.of(), cancellation);
        } catch (AgoraException e) {
            LOG.warn("Materialized view {} goes on ageing: {}", view.name(), e.getMessage());
        } finally {
            lastTried.put(view.id(), System.nanoTime());
            running.remove(view.id());
        }
    }
}
