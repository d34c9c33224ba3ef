package org.agoradb.coordinator.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.agoradb.catalog.Holdings;
import org.agoradb.coordinator.market.Cancellation;
import org.agoradb.core.access.TrustClass;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.id.Words;
import org.agoradb.core.schema.TableDefinition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Restricts a table anew, as a client would by hand, when the members of its trust class change in this site's config. */
public final class TrustFollower {
    /** How often {@link #tick} should be called. */
    public static final Duration TICK = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(TrustFollower.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

    private final Home home;
    private final Holdings holdings;
    private final Executor statements;
    private final Set<TableId> running = ConcurrentHashMap.newKeySet();
    private final Cache<TableId, Boolean> failed =
            Caffeine.newBuilder().expireAfterWrite(PAUSE_AFTER_FAILURE).build();

    public TrustFollower(Home home, Holdings holdings, Executor statements) {
        this.home = home;
        this.holdings = holdings;
        this.statements = statements;
    }

    public void tick() {
        for (TableDefinition table : holdings.tables()) {
            Optional<TrustClass> changed = table.access().trust().filter(trust -> hasChanged(trust, table));
            if (changed.isPresent() && failed.getIfPresent(table.id()) == null && running.add(table.id())) {
                try {
                    statements.execute(() -> follow(table, changed.get()));
                } catch (RejectedExecutionException busy) {
                    running.remove(table.id());
                }
            }
        }
    }

    /** A materialized view takes its restriction from its tables, whenever it is refreshed. */
    private boolean hasChanged(TrustClass trust, TableDefinition table) {
        Set<SiteId> members = home.warden().safeguards().get().trustClasses().get(trust.name());
        return trust.site().equals(home.warden().self())
                && table.asView().isEmpty()
                && members != null
                && !members.equals(table.placement().permitted());
    }

    private void follow(TableDefinition table, TrustClass trust) {
        try {
            String name = table.name().quoted();
            new Session(home, trust.site().asRequester(), new Settings(Map.of()))
                    .execute(
                            "ALTER " + table.kind() + " " + name + " RESTRICT TO CLASS " + Words.quoted(trust.name()),
                            List.of(),
                            new Cancellation());
        } catch (AgoraException e) {
            failed.put(table.id(), true);
            LOG.warn("Table {} has yet to follow {}: {}", table.name(), trust, e.getMessage());
        } finally {
            running.remove(table.id());
        }
    }
}
