package org.agoradb.fragmentmarket.trade;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.BindableService;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Receipts;
import org.agoradb.catalog.Relocation;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.TradingTerms;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.thread.Chores;
import org.agoradb.fragmentmarket.Depot;
import org.agoradb.fragmentmarket.FragmentMarket;
import org.agoradb.ledger.Ledger;
import org.agoradb.proto.Deal;
import org.agoradb.storage.Records;

/** A site's trading. Its rounds never overlap, so they have at most one transfer under way, beside the bookkeeping. */
public final class Trader implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration BOOKKEEPING = Duration.ofSeconds(2);
    private static final Duration SAVING = Duration.ofSeconds(30);

    private final Shelf shelf;
    private final Meter meter;
    private final Dealer dealer;
    private final Stall stall;
    private final Updates updates;
    private final Acquisitions acquisitions;
    private final Settlements settlements;
    private final Receipts receipts;
    private final Stopwatch sinceRound = Stopwatch.createStarted();
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2, Chores.named("trader"));

    public Trader(Depot depot, Catalog catalog, FragmentMarket market, Ledger ledger, Supplier<TradingTerms> terms) {
        InstantSource clock = InstantSource.system();
        History history = new History(
                depot.storage().records("trading"), clock, () -> terms.get().horizon());
        shelf = new Shelf(depot.self(), depot.holdings(), history, terms, clock);
        meter = new Meter(history);
        dealer = new Dealer(shelf, catalog, depot.peers(), market.reshaper(), clock);
        stall = new Stall(shelf, catalog);
        acquisitions = new Acquisitions(shelf, dealer);
        updates = new Updates(dealer, ledger);
        settlements = new Settlements(history, ledger, depot.storage().records("trades"));
        receipts = depot.holdings().receipts();
        market.listen(updates);
        depot.holdings().listen(meter::changed);
        depot.transactions().listen(meter::wrote);
    }

    public BindableService service() {
        return stall;
    }

    public Acquisitions acquisitions() {
        return acquisitions;
    }

    public Meter meter() {
        return meter;
    }

    /** The latest trades that this site decided on, oldest first. */
    public List<Deal> trades() {
        settle();
        return settlements.trades();
    }

    public TradingTerms terms() {
        return shelf.terms();
    }

    /** What counts against the quota. */
    public long bytesHeld() {
        return shelf.bytes();
    }

    public void start() {
        Chores.repeat(threads, Duration.ZERO, TICK, this::trade);
        Chores.repeat(threads, Duration.ZERO, BOOKKEEPING, () -> {
            takeStock();
            updates.pay();
        });
        Chores.repeat(threads, Duration.ZERO, SAVING, shelf.history::save);
    }

    @Override
    public void close() {
        dealer.stop();
        threads.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(10));
        shelf.history.save();
    }

    private void trade() {
        if (sinceRound.elapsed().compareTo(terms().round()) < 0) {
            return;
        }
        sinceRound.reset().start();
        takeStock();
        new Housekeeping(shelf, dealer, stall).round();
        new Purchases(shelf, dealer).round();
        settle();
    }

    /** Deals come first, or a bought copy that its owner has just split would lose its mark. */
    private synchronized void takeStock() {
        settle();
        shelf.takeStock();
    }

    private synchronized void settle() {
        for (Relocation done : receipts.pending()) {
            Function<List<Fragment>, List<FragmentId>> ids = fragments -> fragments.stream()
                    .map(fragment -> new FragmentId(done.before().id(), fragment.number()))
                    .toList();
            settlements.settle(
                    Records.parse(Deal.parser(), done.attachment().content()),
                    ids.apply(done.replaced()),
                    ids.apply(done.made()));
            receipts.acknowledge(done.attachment());
        }
    }
}
