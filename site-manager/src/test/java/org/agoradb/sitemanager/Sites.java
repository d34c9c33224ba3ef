package org.agoradb.sitemanager;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.command.Definition;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Capacity;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Eligibility;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.Peers;
import org.agoradb.storage.Edit;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Work;

/** Two sites with real storage, commits and exchanges, running plans that the test builds by hand. */
final class Sites implements AutoCloseable {
    static final SiteId ONE = new SiteId("site1");
    static final SiteId TWO = new SiteId("site2");

    private final Path folder;
    private final String network = UUID.randomUUID().toString();
    private final Map<SiteId, ManagedChannel> channels = new ConcurrentHashMap<>();
    private final Map<SiteId, Site> sites = new HashMap<>();

    record Site(
            Storage storage,
            Holdings holdings,
            Transactions transactions,
            Catalog catalog,
            SiteManager manager,
            Server server) {}

    /** A query under way. */
    record Running(List<Execution> executions, CompletableFuture<List<List<Object>>> rows) {
        void cancel() {
            executions.forEach(Execution::cancel);
        }

        List<List<Object>> await() {
            try {
                return Answers.await(rows);
            } finally {
                cancel();
            }
        }
    }

    Sites(Path folder) {
        this.folder = folder;
        start();
    }

    Site site(SiteId id) {
        return sites.get(id);
    }

    void start() {
        Peers peers = site -> channels.computeIfAbsent(
                site, unused -> InProcessChannelBuilder.forName(network + site).build());
        for (SiteId id : List.of(ONE, TWO)) {
            Storage storage = Storage.open(folder.resolve(id.name()));
            HybridClock clock = new HybridClock(InstantSource.system(), storage.clockCeiling());
            Holdings holdings = new Holdings(id, storage, id.equals(ONE));
            Transactions transactions = new Transactions(id, storage, holdings, clock, peers, () -> List.of(ONE, TWO));
            Catalog catalog = new Catalog(id, holdings, transactions, peers, () -> List.of(ONE, TWO));
            SiteManager manager = new SiteManager(
                    id,
                    storage,
                    holdings,
                    transactions,
                    peers,
                    Duration.ofHours(1),
                    Memory.usual(),
                    () -> Capacity.DEFAULT,
                    table -> {
                        throw new AssertionError("no table here is foreign");
                    },
                    (routine, check) -> {
                        throw new AssertionError("no task here calls a user's function");
                    });
            InProcessServerBuilder server = InProcessServerBuilder.forName(network + id);
            Stream.of(transactions.services(), catalog.services(), manager.services())
                    .flatMap(List::stream)
                    .forEach(server::addService);
            try {
                sites.put(
                        id,
                        new Site(
                                storage,
                                holdings,
                                transactions,
                                catalog,
                                manager,
                                server.build().start()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A table in one piece at site 1, whose first column is its primary key. */
    TableDefinition create(SqlType... types) {
        List<ColumnDefinition> columns = IntStream.range(0, types.length)
                .mapToObj(i -> new ColumnDefinition(i + 1, "c" + i, types[i], false))
                .toList();
        TableDefinition table = new TableDefinition(
                TableId.random(),
                1,
                new QualifiedName("public", "t"),
                columns,
                List.of(new IndexDefinition(100, "t_pkey", IndexDefinition.Kind.PRIMARY, List.of(1))),
                List.of(),
                Placement.at(ONE),
                101);
        define(new Definition.CreateTable(table, Optional.empty()));
        return table;
    }

    void define(Definition definition) {
        site(TWO).catalog().refresh();
        commit(site(TWO).catalog().revise(definition));
    }

    static Work edit(TableDefinition table, List<Long> deletions, List<List<Object>> insertions) {
        return Work.editing(
                Timestamp.END,
                List.of(new Edit(
                        new FragmentId(table.id(), 1), table.version(), 1, Edit.ANY_ROW, deletions, insertions)));
    }

    void insert(TableDefinition table, List<List<Object>> rows) {
        commit(Map.of(ONE, edit(table, List.of(), rows)));
    }

    /** Inserts and deletes so many rows that scans read the table's image. Its key must be a BIGINT. */
    void outgrowDirectScans(TableDefinition table) {
        List<List<Object>> keys =
                LongStream.range(-1000, -1).mapToObj(List::<Object>of).toList();
        insert(
                table,
                keys.stream()
                        .map(key -> Arrays.asList(
                                Arrays.copyOf(key.toArray(), table.columns().size())))
                        .toList());
        List<Long> ids = new ArrayList<>();
        site(ONE)
                .storage()
                .reader()
                .lookUp(
                        new FragmentId(table.id(), 1),
                        table,
                        new Scan.Lookup(100, keys),
                        now().at(),
                        Optional.empty(),
                        (id, values) -> ids.add(id));
        commit(Map.of(ONE, edit(table, ids, List.of())));
    }

    void commit(Map<SiteId, Work> work) {
        try (Transaction transaction = site(TWO).transactions().begin()) {
            Answers.await(transaction.commit(work));
        }
    }

    Snapshot now() {
        return Snapshot.of(site(ONE).transactions().freshClock(List.of()));
    }

    static Scan scan(TableDefinition table, Optional<Scan.Lookup> lookup) {
        return new Scan(
                table.id(),
                table.version(),
                table.name(),
                List.of(1),
                table.columns().stream()
                        .map(column -> new Column(column.id(), column.name(), column.type()))
                        .toList(),
                table.columns().stream().map(ColumnDefinition::id).toList(),
                lookup,
                Optional.empty());
    }

    static Task only(Operator plan) {
        return new Task(
                new TaskId(1),
                1,
                plan,
                List.of(),
                new Task.Output(1, OptionalInt.empty(), List.of()),
                Optional.of(ONE),
                Eligibility.PLAIN);
    }

    List<List<Object>> run(Operator plan, Snapshot snapshot) {
        return start(Map.of(only(plan), ONE), snapshot).await();
    }

    Running start(Map<Task, SiteId> plan, Snapshot snapshot) {
        return start(plan, snapshot, () -> {});
    }

    /** {@code onRows} runs on the thread that brings rows home. */
    Running start(Map<Task, SiteId> plan, Snapshot snapshot, Runnable onRows) {
        String query = UUID.randomUUID().toString();
        Map<TaskId, SiteId> places = new HashMap<>();
        plan.forEach((task, site) -> places.put(task.id(), site));
        CompletableFuture<List<List<Object>>> result = new CompletableFuture<>();
        List<List<Object>> received = new ArrayList<>();
        AtomicInteger unfinished = new AtomicInteger(plan.size());
        TaskListener listener = new TaskListener() {
            @Override
            public void rows(List<List<Object>> rows) {
                onRows.run();
                received.addAll(rows);
            }

            @Override
            public void finished(TaskReport report) {
                if (unfinished.decrementAndGet() == 0) {
                    result.complete(received);
                }
            }

            @Override
            public void failed(AgoraException failure) {
                result.completeExceptionally(failure);
            }
        };
        return new Running(
                Stream.of(ONE, TWO)
                        .map(id -> site(id).manager()
                                .start(
                                        new Assignment(
                                                query,
                                                ONE,
                                                snapshot,
                                                List.copyOf(Maps.filterValues(plan, id::equals)
                                                        .keySet()),
                                                places),
                                        listener))
                        .toList(),
                result);
    }

    static void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline).as("waiting until " + what).isNegative();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
        }
    }

    /** Fails if a task, a link or a batch is left. */
    @Override
    public void close() {
        await(
                "the sites are idle",
                () -> sites.values().stream().allMatch(site -> site.manager().isIdle()));
        channels.values().forEach(ManagedChannel::shutdownNow);
        channels.clear();
        for (Site site : sites.values()) {
            site.server().shutdownNow();
            site.manager().close();
            site.transactions().close();
            site.storage().close();
        }
    }
}
