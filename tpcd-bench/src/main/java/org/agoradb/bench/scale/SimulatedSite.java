package org.agoradb.bench.scale;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import io.grpc.Channel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.agoradb.bidder.Bidder;
import org.agoradb.bidder.Stock;
import org.agoradb.bidder.Subcontracts;
import org.agoradb.bidder.pricing.Counter;
import org.agoradb.bidder.pricing.Policy;
import org.agoradb.bidder.pricing.RecentRequests;
import org.agoradb.broker.Broker;
import org.agoradb.broker.OrderLines;
import org.agoradb.broker.PriceBook;
import org.agoradb.broker.Rivalries;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Holdings;
import org.agoradb.coordinator.books.Cashier;
import org.agoradb.coordinator.market.Auctioneer;
import org.agoradb.coordinator.market.Buyer;
import org.agoradb.coordinator.market.Cancellation;
import org.agoradb.coordinator.market.Lots;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.coordinator.market.Terms;
import org.agoradb.coordinator.quality.Rules;
import org.agoradb.coordinator.system.PagesLocator;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.core.command.Query;
import org.agoradb.core.estimate.Efforts;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.core.wire.Throughputs;
import org.agoradb.ledger.Clerk;
import org.agoradb.ledger.Ledger;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.Currency;
import org.agoradb.optimizer.Optimizer;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Advertisements;
import org.agoradb.storage.Records;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Transactions;
import org.agoradb.yellowpages.Dialer;
import org.agoradb.yellowpages.Directory;
import org.agoradb.yellowpages.PagesConfig;
import org.agoradb.yellowpages.Shopfront;
import org.agoradb.yellowpages.Surroundings;
import org.agoradb.yellowpages.YellowPages;

/** A site's real yellow pages, catalog, optimizer, broker, auctioneer, bidder and ledger, wired as the daemon wires them. */
final class SimulatedSite implements Shopfront {
    private static final Policy LIST_PRICES = Policy.parse("pricing.toml", "");
    private static final Rules NO_RULES = Rules.parse("quality.toml", "");
    private static final int CORES = 4;

    final SiteId id;
    final SimulatedNetwork.Host host;
    final YellowPages pages;
    final Holdings holdings;
    final Catalog catalog;

    private final SimulatedNetwork network;
    private final Storage storage;
    private final Transactions transactions;
    private final Clerk clerk;
    private final Supplier<Buyer> buyer;
    private final Supplier<Optimizer> optimizer = Suppliers.memoize(Optimizer::new);

    /** All sites share one {@code storage}, in which no row is ever stored. Their records are on their own {@code disk}. */
    SimulatedSite(
            SiteId id,
            PagesConfig config,
            boolean joins,
            Function<String, Records> disk,
            Storage storage,
            SimulatedNetwork network,
            RandomGenerator random) {
        this.id = id;
        this.network = network;
        this.storage = storage;
        host = network.open(address(id));
        Dialer dialer = dialer();
        pages = new YellowPages(
                id,
                address(id),
                joins,
                config,
                new Surroundings(dialer, disk.apply("yellow-pages"), network, network, random));
        Directory directory = pages.directory();
        Peers peers = pages.introductions()
                .making(site -> site.equals(id) ? dialer.toSelf() : dialer.to(directory.address(site)));
        holdings = new Holdings(id, storage, disk, directory.isFounder());
        transactions = new Transactions(
                id, storage, holdings, new HybridClock(network, storage.clockCeiling()), peers, directory::sitesUp);
        catalog = new Catalog(id, holdings, transactions, peers, new PagesLocator(pages), network);
        Ledger ledger = new Ledger(id, disk.apply("ledger"), network);
        clerk = new Clerk(ledger, peers, directory::isUp);
        Counter counter = new Counter(
                () -> LIST_PRICES,
                disk.apply("offers"),
                new RecentRequests(storage.scratch().resolve(id.name())));
        Bidder bidder = new Bidder(
                new Stock(id, holdings, transactions),
                counter,
                new EmptyWorkshop(new Efforts(holdings), peers),
                new Subcontracts(id, counter, new NoTrade(), Runnable::run),
                new NoTrade(),
                network);
        buyer = Suppliers.memoize(() -> new Buyer(
                new Auctioneer(
                        new Broker(directory, peers),
                        new PriceBook(directory, network),
                        new Rivalries(id, peers),
                        new Lots(pages, new Throughputs(), catalog)),
                peers,
                new OrderLines(peers),
                new Cashier(ledger, user -> Optional.empty()),
                () -> NO_RULES));
        Streams.concat(Stream.of(pages.serve(this), bidder, clerk), catalog.services().stream())
                .map(pages.introductions()::hearing)
                .forEach(host::serve);
    }

    static String address(SiteId site) {
        return site + ".example.org:7401";
    }

    /** The chores of one second. */
    void beat() {
        network.withoutWaiting(pages::beat);
        catalog.succession().tick();
        clerk.settle();
    }

    /** Plans a query, holds its auction, awards it and pays for it. */
    Receipt run(String sql) {
        Query query = (Query) catalog.resolve(definitions -> optimizer
                .get()
                .plan(
                        sql,
                        List.of(),
                        new Context(
                                definitions,
                                catalog,
                                id,
                                pages.directory().sitesUp(),
                                LinkQuality.NEAR,
                                "public",
                                network.instant(),
                                Optional.empty(),
                                Currency.CAUGHT_UP)));
        Terms terms = new Terms(
                "user",
                sql,
                Optional.empty(),
                Terms.Protocol.BID,
                Terms.Selection.GREEDY,
                Duration.ZERO,
                1,
                Optional.empty());
        try (Writer session = new Writer(
                "user",
                transactions,
                catalog,
                (table, change, check) -> Optional.empty(),
                new NoStreams(),
                storage.scratch())) {
            return buyer.get()
                    .buy(query, Duration.ZERO, terms, session, new Cancellation())
                    .finish();
        }
    }

    /** What it keeps about other sites and their tables, as that is sent. */
    long bytesKept() {
        return pages.bytesKept()
                + catalog.schemas().stream()
                        .flatMap(schema -> catalog.definitions().relations(schema).stream())
                        .mapToLong(relation -> SchemaCodec.encode(relation).getSerializedSize())
                        .sum();
    }

    boolean isServer() {
        return pages.directory().servers().contains(id);
    }

    @Override
    public double load() {
        return 0;
    }

    @Override
    public boolean isContractor() {
        return false;
    }

    @Override
    public boolean hasOfferFor(SiteId other) {
        return false;
    }

    @Override
    public List<Advertisement> advertisements() {
        return Stream.concat(
                        Stream.of(Shopfront.cycles(CORES, LIST_PRICES.perCpuSecond())),
                        PagesLocator.advertisements(id, holdings, LIST_PRICES.perGigabyteRead()).stream())
                .toList();
    }

    @Override
    public List<Advertisements.Fragment> fragments() {
        return List.of();
    }

    private Dialer dialer() {
        return new Dialer() {
            @Override
            public Channel to(String address) {
                return network.channel(host, address);
            }

            @Override
            public Channel toSelf() {
                return to(address(id));
            }

            // The simulated network has no connections.
            @Override
            public void redial(String address) {}

            @Override
            public void hangUp(String address) {}

            @Override
            public void release(String address) {}
        };
    }
}
