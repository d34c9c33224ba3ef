package org.agoradb.daemon;

import com.google.common.base.Ticker;
import io.grpc.BindableService;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.agoradb.bidder.Bidder;
import org.agoradb.bidder.Stock;
import org.agoradb.bidder.Subcontracts;
import org.agoradb.bidder.pricing.Counter;
import org.agoradb.bidder.pricing.PolicyFile;
import org.agoradb.bidder.pricing.Prepayments;
import org.agoradb.broker.Broker;
import org.agoradb.broker.OrderLines;
import org.agoradb.broker.PriceBook;
import org.agoradb.broker.Rivalries;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Holdings;
import org.agoradb.console.WebServer;
import org.agoradb.coordinator.market.Auctioneer;
import org.agoradb.coordinator.market.Buyer;
import org.agoradb.coordinator.market.Lots;
import org.agoradb.coordinator.quality.Rules;
import org.agoradb.coordinator.session.Home;
import org.agoradb.coordinator.session.SqlService;
import org.agoradb.coordinator.session.TrustFollower;
import org.agoradb.coordinator.session.ViewRefresher;
import org.agoradb.coordinator.system.Disclosures;
import org.agoradb.coordinator.system.PagesLocator;
import org.agoradb.coordinator.system.PagesTables;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.core.config.WatchedFile;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.thread.Chores;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.wire.Peers;
import org.agoradb.daemon.identity.Renewal;
import org.agoradb.fragmentmarket.Depot;
import org.agoradb.fragmentmarket.FragmentMarket;
import org.agoradb.fragmentmarket.trade.Trader;
import org.agoradb.ledger.Clerk;
import org.agoradb.optimizer.Optimizer;
import org.agoradb.providers.Surveyor;
import org.agoradb.providers.functions.Stocktaker;
import org.agoradb.security.Keepers;
import org.agoradb.security.Leases;
import org.agoradb.sitemanager.SiteManager;
import org.agoradb.storage.Storage;
import org.agoradb.streams.host.Hall;
import org.agoradb.streams.host.Venue;
import org.agoradb.streams.log.History;
import org.agoradb.streams.log.Leaders;
import org.agoradb.streams.log.Logs;
import org.agoradb.streams.steward.Stewards;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transactions;
import org.agoradb.yellowpages.Directory;
import org.agoradb.yellowpages.Introductions;
import org.agoradb.yellowpages.Surroundings;
import org.agoradb.yellowpages.YellowPages;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One site, wired together and serving. It closes its parts in the reverse of the order in which it opened them. */
public final class Site implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Site.class);
    private static final int MOST_STATEMENTS = 512;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private IntSupplier runningTasks = () -> 0;

    private Site() {}

    /** Returns once the site is in its federation and takes clients. */
    public static Site start(SiteFolder folder) throws IOException {
        return start(folder, peers -> peers, InstantSource.system());
    }

    /** With something between the site and those that it calls, itself included, and a wall clock of its own. */
    public static Site start(SiteFolder folder, UnaryOperator<Peers> links, InstantSource wall) throws IOException {
        Site site = new Site();
        try {
            site.open(folder, folder.config(), links, wall);
            return site;
        } catch (IOException | RuntimeException e) {
            site.close();
            throw e;
        }
    }

    private void open(SiteFolder folder, SiteConfig config, UnaryOperator<Peers> links, InstantSource wall)
            throws IOException {
        SiteId self = config.name();
        own(folder.lock());
        PolicyFile prices = new PolicyFile(folder.pricing());
        WatchedFile<Rules> rules = new WatchedFile<>(folder.quality(), "quality rules", Rules::parse);
        Network network = own(new Network(config, folder.configFile()));
        Optional<WebServer> web =
                config.http().flatMap(http -> http.serve(config, network)).map(this::own);
        Meters meters = new Meters(self);
        Storage storage = own(Storage.open(folder.data()));
        Defences defences = new Defences(folder, config, network, storage, wall);
        YellowPages yellowPages = new YellowPages(
                self,
                config.address().toString(),
                config.join() != null,
                config.pages(),
                new Surroundings(
                        defences.dialer(),
                        storage.records("yellow-pages"),
                        Ticker.systemTicker(),
                        wall,
                        new SecureRandom()));
        Directory directory = yellowPages.directory();
        Introductions introductions = yellowPages.introductions();
        Peers peers = introductions.making(defences.peers(directory::address, links));
        Treasury treasury = own(new Treasury(prices, storage, folder.requests(), directory, peers));
        HybridClock clock = new HybridClock(wall, storage.clockCeiling());
        Holdings holdings = new Holdings(self, storage, directory.isFounder());
        Transactions transactions = own(new Transactions(self, storage, holdings, clock, peers, directory::sitesUp));
        Catalog catalog = new Catalog(self, holdings, transactions, peers, new PagesLocator(yellowPages));
        Annexes annexes = own(new Annexes(self, defences.config, holdings, network.calls()));
        Arcade arcade = own(new Arcade(defences, storage, catalog, peers, treasury.ledger, wall));
        Leaders leaders = new Leaders(catalog, transactions, peers);
        SiteManager manager = own(new SiteManager(
                self,
                storage,
                holdings,
                transactions,
                peers,
                config.retention(),
                config.memory(),
                treasury.counter::capacity,
                table -> table.events().isPresent() ? new History(self, leaders) : annexes.sources.of(table),
                arcade.host));
        runningTasks = manager::runningTasks;
        Depot depot = new Depot(self, storage, holdings, transactions, peers);
        Sentries sentries = new Sentries(defences, depot, catalog, directory::sitesUp, arcade.host);
        FragmentMarket fragments = own(new FragmentMarket(depot, catalog, manager));
        Trader trader = own(new Trader(
                depot, catalog, fragments, treasury.ledger, () -> prices.get().trading()));
        Waterworks streams = new Waterworks(
                new Logs.Premises(self, storage, holdings, transactions, peers),
                new Venue(self, catalog, transactions, peers, leaders, sentries.inspector, arcade.host),
                defences,
                treasury,
                arcade,
                folder.flinkLog(),
                network.calls());
        Disclosures disclosures = new Disclosures(
                Stream.of(
                                treasury.tables(),
                                streams.tables(),
                                TradeTables.of(self, trader),
                                List.of(annexes.table(), PagesTables.links(yellowPages, manager.throughputs())))
                        .flatMap(List::stream)
                        .toList(),
                peers,
                directory::sitesUp,
                catalog);
        Premises premises = new Premises(self, manager, holdings, trader, meters, annexes.sources, arcade);

        Broker broker = new Broker(directory, peers);
        Rivalries rivalries = new Rivalries(self, peers);
        Auctioneer auctioneer = new Auctioneer(
                broker,
                new PriceBook(directory, Ticker.systemTicker()),
                rivalries,
                new Lots(yellowPages, manager.throughputs(), catalog));

        Subcontracts subcontracts = new Subcontracts(
                self, treasury.counter, new Wholesale(broker, peers, treasury.ledger), network.calls());
        Bidder bidder = new Bidder(
                new Stock(self, holdings, transactions),
                treasury.counter,
                premises,
                subcontracts,
                new Restocking(trader.acquisitions(), catalog),
                Ticker.systemTicker());

        Optimizer optimizer = new Optimizer();
        List<SystemTable> systemTables =
                SystemTables.of(yellowPages, disclosures, catalog, transactions, defences.roster, arcade.host);
        Home home = new Home(
                optimizer,
                catalog,
                yellowPages,
                new Buyer(
                        auctioneer,
                        peers,
                        new OrderLines(peers),
                        new MeteredBooks(treasury.cashier, trader.meter(), bidder, meters),
                        rules),
                systemTables,
                requester -> new Writer(
                        requester,
                        transactions,
                        catalog,
                        fragments.reshaper()::reshape,
                        streams.desk,
                        storage.scratch()),
                sentries.warden);
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(2, Pool.named(self + "-timer"));
        timer.setRemoveOnCancelPolicy(true);
        own(timer::shutdown);
        Pool statements = own(new Pool(self + "-statement", MOST_STATEMENTS));
        SqlService clients = new SqlService(home, statements, timer, config.memory(), defences.porter());

        List<BindableService> services = new ArrayList<>();
        services.add(yellowPages.serve(new Showcase(premises, treasury.counter, prices)));
        services.add(trader.service());
        services.add(disclosures);
        services.addAll(List.of(annexes.service(), arcade.courier));
        services.addAll(sentries.services(bidder));
        Stream.of(
                        transactions.services(),
                        catalog.services(),
                        manager.services(),
                        fragments.services(),
                        treasury.services(),
                        streams.services())
                .forEach(services::addAll);
        services.replaceAll(introductions::hearing);
        own(streams);
        own(network::stopServing);
        defences.serve(clients, services, sentries.checkpoint);
        network.checkOwnHandshake();
        folder.writePid();

        if (config.join() != null) {
            yellowPages.join(config.join().toString());
        }
        yellowPages.announce();
        own(yellowPages::leave);
        Answers.await(sentries.keepers.poll());
        transactions.start();
        fragments.start();
        trader.start();
        repeat(timer, YellowPages.BEAT, yellowPages::beat);
        repeat(timer, Rivalries.PERIOD, rivalries::tell);
        repeat(timer, WatchedFile.POLL, prices::reread);
        repeat(timer, WatchedFile.POLL, rules::reread);
        repeat(treasury.chores, Clerk.ROUND, treasury.clerk::settle);
        repeat(treasury.chores, Counter.SAVE, treasury.counter::save);
        repeat(treasury.chores, Prepayments.ROUND, treasury.prepayments::buy);
        repeat(timer, LiveConfig.POLL, defences::reread);
        repeat(timer, Surveyor.TICK, annexes::tick);
        repeat(arcade.chores, Stocktaker.TICK, arcade.stocktaker::tick);
        repeat(timer, Keepers.POLL, () -> {
            var unused = sentries.keepers.poll();
        });
        repeat(timer, Leases.TICK, sentries.leases::renew);
        repeat(timer, Renewal.PERIOD, () -> network.calls().execute(() -> defences.renewCertificate(peers)));
        repeat(timer, TrustFollower.TICK, new TrustFollower(home, holdings, statements)::tick);
        ViewRefresher views = new ViewRefresher(home, holdings, statements);
        own(views::stop);
        repeat(timer, ViewRefresher.TICK, views::tick);
        own(streams.stewards);
        Stewards.Office office = streams.office(home);
        repeat(streams.chores, Logs.TICK, streams.logs::tick);
        repeat(streams.chores, Hall.TICK, streams.hall::tick);
        repeat(streams.chores, Stewards.TICK, () -> streams.stewards.tick(office));
        statements.execute(optimizer::warmUp);
        statements.execute(PolicyFile::warmUp);
        own(clients::dismissClients);
        clients.admitClients();
        meters.watch(premises, directory, clients, defences.credentials);
        web.ifPresent(server -> {
            own(server::dismissClients);
            server.admitClients(defences.backend(meters::scrape));
            LOG.info("The console is at {}", config.console().orElseThrow());
        });
        LOG.info("Site {} is serving at {}", self, config.listen());
    }

    /** At this moment, whereas the load that it advertises is up to a second old. */
    public int runningTasks() {
        return runningTasks.getAsInt();
    }

    /** Closes all but the site's claim on its folder, by which others tell that its process is still at work. */
    public void stop() {
        closeAllBut(1);
    }

    @Override
    public void close() {
        closeAllBut(0);
    }

    private synchronized void closeAllBut(int kept) {
        while (parts.size() > kept) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.error("A part of the site failed to close", e);
            }
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    private void repeat(ScheduledExecutorService timer, Duration period, Runnable chore) {
        Future<?> schedule = Chores.repeat(timer, Duration.ZERO, period, chore);
        own(() -> schedule.cancel(false));
    }
}
