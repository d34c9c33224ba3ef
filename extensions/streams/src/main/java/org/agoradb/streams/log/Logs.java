package org.agoradb.streams.log;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.BindableService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Collectors;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.thread.Chores;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.StreamEntry;
import org.agoradb.security.Denials;
import org.agoradb.security.Inspector;
import org.agoradb.storage.Records;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Transactions;

/** The logs of the streams that a site holds, opened and deleted as its definitions change. */
public final class Logs implements AutoCloseable {
    /** How often {@link #tick} should be called. */
    public static final Duration TICK = Duration.ofMillis(500);

    private static final int BYTES_PER_VALUE = 12;

    /** What logs need of their site. */
    public record Premises(SiteId self, Storage storage, Holdings holdings, Transactions transactions, Peers peers) {
        Path folder() {
            return storage.streams().resolve("logs");
        }

        Records tenures() {
            return storage.records("tenures");
        }

        /** A reading of the site's clock that is later than one that it has seen. */
        long clock(long seen) {
            return transactions.after(new Timestamp(seen)).micros();
        }

        Optional<TableDefinition> held(TableId id) {
            return holdings.table(id)
                    .filter(table -> table.events().isPresent()
                            && table.placement().fragments().get(0).holders().contains(self));
        }
    }

    /** A stream as one holder has it. */
    public record Listed(TableDefinition stream, String role, boolean mirrored, StreamEntry head) {}

    private record Open(Keeper keeper, Thread thread) {
        void end() {
            keeper.stop();
            Uninterruptibles.joinUninterruptibly(thread);
        }
    }

    private final Premises site;
    private final ThreadFactory threads = Chores.named("stream-log");
    private final Map<TableId, Open> open = new ConcurrentHashMap<>();
    private boolean swept;
    private boolean closed;

    public Logs(Premises site) {
        this.site = site;
    }

    public BindableService service(Inspector inspector, Denials denials, Executor readers) {
        return new LogService(this, site, inspector, denials, readers);
    }

    public List<Listed> list() {
        return open.entrySet().stream()
                .flatMap(entry -> site.held(entry.getKey()).stream().map(stream -> {
                    Keeper keeper = entry.getValue().keeper;
                    return new Listed(stream, keeper.role(), keeper.isMirrored(), keeper.log.head());
                }))
                .toList();
    }

    public synchronized void tick() {
        Set<TableId> held = site.holdings().tables().stream()
                .filter(table -> table.events().isPresent())
                .map(TableDefinition::id)
                .collect(Collectors.toSet());
        for (TableId id : List.copyOf(Sets.difference(open.keySet(), held))) {
            requireNonNull(open.remove(id)).end();
            swept = false;
        }
        if (!swept && Files.isDirectory(site.folder())) {
            sweep(held.stream().map(TableId::toString).collect(Collectors.toSet()));
        }
        swept = true;
        if (!closed) {
            held.forEach(id -> site.held(id).ifPresent(stream -> measure(stream, keeper(id).log)));
        }
    }

    private void sweep(Set<String> kept) {
        // A log without its tenure is copied anew, but a tenure without its log would claim to have the events.
        Sets.difference(site.tenures().all().keySet(), kept).forEach(site.tenures()::remove);
        try {
            Durably.keepOnly(site.folder(), kept);
        } catch (IOException e) {
            throw Durably.failure(e);
        }
    }

    /** The planner hears of a stream's size whenever that has doubled or halved. */
    private void measure(TableDefinition stream, Log log) {
        FragmentId fragment = new FragmentId(stream.id(), 1);
        long known = site.holdings().of(fragment).rows();
        try {
            long events = log.head().getTotalEvents()
                    - log.segments
                            .opening(log.segments.first())
                            .map(first -> first.getTotalEvents() - first.getEventsCount())
                            .orElse(0L);
            if (events > 2 * known || events < known / 2) {
                site.holdings().measured(fragment, statistics(stream, events));
            }
        } catch (IOException e) {
            throw Durably.failure(e);
        }
    }

    static FragmentStatistics statistics(TableDefinition stream, long events) {
        return new FragmentStatistics(
                events, events * BYTES_PER_VALUE * stream.columns().size(), Map.of());
    }

    Keeper keeper(TableId id) {
        Open known = open.get(id);
        return known == null || known.keeper.hasStopped() ? reopened(id) : known.keeper;
    }

    private synchronized Keeper reopened(TableId id) {
        Open known = open.get(id);
        if (closed || site.held(id).isEmpty()) {
            throw Problem.NOT_SERVING.with("not keeping the stream");
        } else if (known != null && !known.keeper.hasStopped()) {
            return known.keeper;
        } else if (known != null) {
            known.end();
        }
        try {
            Keeper keeper = new Keeper(id, site);
            Thread thread = threads.newThread(keeper::run);
            open.put(id, new Open(keeper, thread));
            thread.start();
            return keeper;
        } catch (IOException e) {
            throw Durably.failure(e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        open.values().forEach(Open::end);
    }
}
