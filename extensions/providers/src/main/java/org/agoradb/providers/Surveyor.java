package org.agoradb.providers;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.sitemanager.source.Sources;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the statistics of a site's foreign tables current, one table at a time. */
public final class Surveyor {
    public static final Duration TICK = Duration.ofMillis(500);

    private static final Logger LOG = LoggerFactory.getLogger(Surveyor.class);
    private static final Duration LIFE = Duration.ofMinutes(30);
    private static final Duration AFTER_FAILURE = Duration.ofMinutes(1);

    private final Sources sources;
    private final Holdings holdings;
    private final Executor threads;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final Map<TableId, Long> dueAt = new HashMap<>();
    private volatile boolean stopped;

    public Surveyor(Sources sources, Holdings holdings, Executor threads) {
        this.sources = sources;
        this.holdings = holdings;
        this.threads = threads;
    }

    public void tick() {
        List<TableDefinition> tables = holdings.tables().stream()
                .filter(table -> table.foreign().isPresent())
                .toList();
        if (!tables.isEmpty() && busy.compareAndSet(false, true)) {
            threads.execute(() -> {
                try {
                    dueAt.keySet()
                            .retainAll(tables.stream().map(TableDefinition::id).collect(toSet()));
                    tables.stream().takeWhile(table -> !stopped).forEach(this::measureIfDue);
                } finally {
                    busy.set(false);
                }
            });
        }
    }

    public void stop() {
        stopped = true;
    }

    private void measureIfDue(TableDefinition table) {
        FragmentId fragment =
                new FragmentId(table.id(), table.placement().fragments().get(0).number());
        // What was measured before a restart, or by ANALYZE, stands.
        long due = dueAt.computeIfAbsent(
                table.id(), id -> System.nanoTime() + (holdings.of(fragment).rows() > 0 ? LIFE.toNanos() : 0));
        if (System.nanoTime() - due >= 0) {
            try {
                holdings.measured(fragment, sources.of(table).measure(table));
                dueAt.put(table.id(), System.nanoTime() + LIFE.toNanos());
            } catch (AgoraException e) {
                LOG.debug("{} keeps its old statistics", table.name(), e);
                dueAt.put(table.id(), System.nanoTime() + AFTER_FAILURE.toNanos());
            }
        }
    }
}
