package org.agoradb.fragmentmarket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Holdings;
import org.agoradb.catalog.Relocation;
import org.agoradb.core.command.Definition;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.market.Capacity;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.Peers;
import org.agoradb.sitemanager.SiteManager;
import org.agoradb.storage.Edit;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Work;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a trader relies on, at two sites without sessions. */
class ReshaperTest {
    private static final SiteId SELLER = new SiteId("seller");
    private static final SiteId BUYER = new SiteId("buyer");
    private static final TableDefinition TABLE = new TableDefinition(
            TableId.random(),
            1,
            new QualifiedName("public", "t"),
            List.of(new ColumnDefinition(1, "n", SqlType.BIGINT, false)),
            List.of(),
            List.of(),
            Placement.at(SELLER),
            2);
    private static final FragmentId FRAGMENT = new FragmentId(TABLE.id(), 1);

    private record Site(Depot depot, Catalog catalog, SiteManager manager, FragmentMarket market, Server server) {}

    @TempDir
    Path folder;

    private final String network = UUID.randomUUID().toString();
    private final Map<SiteId, Site> sites = new HashMap<>();
    private final Queue<ManagedChannel> channels = new ConcurrentLinkedQueue<>();
    private final Peers peers = site -> {
        ManagedChannel channel = InProcessChannelBuilder.forName(network + site).build();
        channels.add(channel);
        return channel;
    };

    @BeforeEach
    void createTable() throws IOException {
        start(SELLER);
        start(BUYER);
        Catalog catalog = sites.get(SELLER).catalog();
        catalog.refresh();
        commit(catalog.revise(new Definition.CreateTable(TABLE, Optional.empty())));
    }

    @AfterEach
    void stopAll() {
        List.copyOf(sites.keySet()).forEach(this::stop);
        channels.forEach(ManagedChannel::shutdownNow);
    }

    @Test
    void anAttachmentReachesBothSidesOnceAndOnlyIfTheFragmentChangesHands() throws IOException {
        Relocation.Attachment sale = new Relocation.Attachment("sale", ByteString.copyFromUtf8("history"));
        Reshaping move = new Reshaping.Move(1, BUYER);
        Runnable cancelled = () -> {
            throw Problem.CANCELLED.with("a change of mind");
        };
        assertThatThrownBy(() -> reshaper().reshape(TABLE.id(), move, sale, cancelled))
                .hasMessageContaining("a change of mind");
        assertThat(holdings(BUYER).receipts().pending()).isEmpty();

        reshaper().reshape(TABLE.id(), move, sale, () -> {});
        stop(BUYER);
        start(BUYER);

        for (SiteId site : List.of(SELLER, BUYER)) {
            Relocation receipt =
                    Iterables.getOnlyElement(holdings(site).receipts().pending());
            assertThat(receipt.attachment()).isEqualTo(sale);
            holdings(site).receipts().acknowledge(sale);
            holdings(site).commit(receipt.amendment(Optional.empty())); // As after a crash in the commit.
            assertThat(holdings(site).receipts().pending()).isEmpty();
        }
    }

    @Test
    void aLaggingCopyReportsItsUpdatesAndStartsOverWhenItsOwnerHasForgottenThem() throws IOException {
        edit(1, List.of(), 10L, 20L);
        reshaper()
                .reshape(
                        TABLE.id(),
                        new Reshaping.AddCopy(1, new Copy(BUYER, Optional.of(Duration.ofHours(1)))),
                        () -> {});
        List<Long> updates = new CopyOnWriteArrayList<>();
        sites.get(BUYER).market().listen((fragment, owner, bytes) -> updates.add(bytes));
        Timestamp written = edit(2, List.of(), 30L);
        assertThat(written)
                .isGreaterThan(holdings(BUYER).standing(List.of(FRAGMENT)).completeTo());

        assertThat(read(BUYER, written).values()).containsExactly(10L, 20L, 30L);
        assertThat(updates).singleElement().matches(bytes -> bytes > 0);

        written = edit(2, List.of(read(SELLER, written).firstKey()), 40L);
        stop(SELLER); // It forgets who follows it.
        start(SELLER);
        assertThat(sites.get(SELLER).depot().storage().collector().collect(FRAGMENT, written))
                .isTrue();

        assertThat(read(BUYER, written)).isEqualTo(read(SELLER, written)).hasSize(3);
    }

    private Timestamp edit(long epoch, List<Long> deletions, Object... numbers) {
        List<List<Object>> rows = Stream.of(numbers).map(List::of).toList();
        commit(Map.of(
                SELLER,
                Work.editing(Timestamp.END, List.of(new Edit(FRAGMENT, 1, epoch, Edit.ANY_ROW, deletions, rows)))));
        return sites.get(BUYER).depot().transactions().lastCommitAt(SELLER, Set.of(FRAGMENT));
    }

    private void commit(Map<SiteId, Work> work) {
        try (Transaction transaction = sites.get(SELLER).depot().transactions().begin()) {
            Answers.await(transaction.commit(work));
        }
    }

    private NavigableMap<Long, Object> read(SiteId site, Timestamp at) {
        holdings(site).catchUp(List.of(FRAGMENT), Snapshot.of(at), () -> {});
        NavigableMap<Long, Object> rows = new TreeMap<>();
        sites.get(site)
                .depot()
                .storage()
                .reader()
                .scan(FRAGMENT, TABLE, at, Optional.empty(), (id, row) -> rows.put(id, row.get(0)));
        return rows;
    }

    private Reshaper reshaper() {
        return sites.get(BUYER).market().reshaper();
    }

    private Holdings holdings(SiteId site) {
        return sites.get(site).depot().holdings();
    }

    private void start(SiteId id) throws IOException {
        Supplier<List<SiteId>> up = () -> List.of(BUYER, SELLER);
        Storage storage = Storage.open(folder.resolve(id.name()));
        Holdings holdings = new Holdings(id, storage, id.equals(SELLER));
        Transactions transactions = new Transactions(
                id, storage, holdings, new HybridClock(InstantSource.system(), storage.clockCeiling()), peers, up);
        Catalog catalog = new Catalog(id, holdings, transactions, peers, up::get);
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
        Depot depot = new Depot(id, storage, holdings, transactions, peers);
        FragmentMarket market = new FragmentMarket(depot, catalog, manager);
        InProcessServerBuilder server = InProcessServerBuilder.forName(network + id);
        Stream.of(transactions.services(), catalog.services(), market.services())
                .flatMap(List::stream)
                .forEach(server::addService);
        sites.put(id, new Site(depot, catalog, manager, market, server.build().start()));
        market.start();
    }

    private void stop(SiteId id) {
        Site site = sites.remove(id);
        site.server().shutdownNow();
        site.market().close();
        site.manager().close();
        site.depot().transactions().close();
        site.depot().storage().close();
    }
}
