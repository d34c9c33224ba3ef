package org.agoradb.streams.steward;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Holdings;
import org.agoradb.coordinator.session.Home;
import org.agoradb.coordinator.system.Columns;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.streams.host.Venue;
import org.agoradb.streams.log.Durably;

/** The stewards of the continuous queries whose books a site holds. */
public final class Stewards implements AutoCloseable {
    /** How often {@link #tick} should be called. */
    public static final Duration TICK = Duration.ofMillis(100);

    /** What stewards need of their site. {@code folder} is for the checkpoints. */
    public record Office(Venue site, Holdings holdings, Home home, Till till, Path folder) {}

    private record Appointed(Steward steward, CompletableFuture<Void> done) {}

    private record Listed(TableDefinition query, Status status) {
        Streaming.Standing standing() {
            return query.standing().orElseThrow();
        }
    }

    private final Executor threads;
    private final Map<TableId, Appointed> appointed = new ConcurrentHashMap<>();
    private boolean swept;
    private boolean closed;

    public Stewards(Executor threads) {
        this.threads = threads;
    }

    public synchronized void tick(Office office) {
        Set<TableId> held = office.holdings().tables().stream()
                .filter(table -> table.standing().isPresent() && !closed)
                .map(TableDefinition::id)
                .collect(Collectors.toSet());
        for (TableId id : Sets.difference(appointed.keySet(), held).immutableCopy()) {
            Appointed dropped = requireNonNull(appointed.get(id));
            dropped.steward.stop();
            if (dropped.done.isDone()) {
                appointed.remove(id);
                swept = false;
            }
        }
        for (TableId id : Sets.difference(held, appointed.keySet()).immutableCopy()) {
            Steward steward = new Steward(id, office);
            appointed.put(id, new Appointed(steward, CompletableFuture.runAsync(steward::run, threads)));
        }
        if (!swept && !closed) {
            try {
                Durably.keepOnly(
                        office.folder(),
                        appointed.keySet().stream().map(TableId::toString).collect(Collectors.toSet()));
            } catch (IOException e) {
                throw Durably.failure(e);
            }
            swept = true;
        }
    }

    /** This site's own rows. */
    public SystemTable table(SiteId self, Holdings holdings, Catalog catalog) {
        return new Columns<Listed>()
                .text("schema_name", row -> row.query.name().schema())
                .text("name", row -> row.query.name().name())
                .text("owner", row -> row.query.access().owner())
                .text(
                        "target",
                        row -> catalog.table(row.standing().target())
                                .map(target -> target.name().toString())
                                .orElse(""))
                .text(
                        "state",
                        row -> Ascii.toLowerCase((row.standing().paused()
                                        ? Status.State.PAUSED
                                        : row.status.state == Status.State.PAUSED
                                                ? Status.State.STARTING
                                                : row.status.state)
                                .name()))
                .text("steward", row -> self)
                .text(
                        "host",
                        row -> row.status
                                .award
                                .map(award -> award.host().name())
                                .orElse(""))
                .credits("price_per_hour", row -> row.status.award.map(Auction.Award::hourly))
                .add("events", SqlType.BIGINT, row -> row.status.progress.getEvents())
                .add("results", SqlType.BIGINT, row -> row.status.progress.getResults())
                .add("late_events", SqlType.BIGINT, row -> row.status.progress.getLate())
                .add("lag_ms", SqlType.BIGINT, row -> row.status.lagMillis)
                .text("message", row -> row.status.message)
                .text("sql", row -> row.standing().wording().text())
                .table(
                        "continuous_queries",
                        () -> holdings.tables().stream()
                                .filter(table -> table.standing().isPresent())
                                .map(query -> new Listed(
                                        query,
                                        Optional.ofNullable(appointed.get(query.id()))
                                                .map(known -> known.steward.status)
                                                .orElseGet(Status::new)))
                                .toList());
    }

    @Override
    public synchronized void close() {
        closed = true;
        appointed.values().forEach(each -> each.steward.stop());
        appointed.values().forEach(each -> each.done.join());
    }
}
