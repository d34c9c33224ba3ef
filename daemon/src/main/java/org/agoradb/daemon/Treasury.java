package org.agoradb.daemon;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.BindableService;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.agoradb.bidder.pricing.Counter;
import org.agoradb.bidder.pricing.PolicyFile;
import org.agoradb.bidder.pricing.Prepayments;
import org.agoradb.bidder.pricing.RecentRequests;
import org.agoradb.coordinator.books.Cashier;
import org.agoradb.coordinator.system.BookTables;
import org.agoradb.coordinator.system.Columns;
import org.agoradb.coordinator.system.PagesTables;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.Peers;
import org.agoradb.ledger.Clerk;
import org.agoradb.ledger.Ledger;
import org.agoradb.storage.Storage;
import org.agoradb.yellowpages.Directory;

/** A site's money, wired together: its prices and offers, its books, and the tables that show them. */
final class Treasury implements AutoCloseable {
    final Ledger ledger;
    final Counter counter;
    final Cashier cashier;
    final Clerk clerk;
    final Prepayments prepayments;

    /** Its chores wait for the disk and for other sites, so they keep off the timer that ends statements. */
    final ScheduledExecutorService chores;

    Treasury(PolicyFile prices, Storage storage, Path requests, Directory directory, Peers peers) {
        ledger = new Ledger(directory.self(), storage.records("ledger"), InstantSource.system());
        counter = new Counter(prices, storage.records("offers"), new RecentRequests(requests));
        cashier = new Cashier(ledger, user -> prices.get().credit(user));
        clerk = new Clerk(ledger, peers, directory::isUp);
        prepayments = new Prepayments(counter, ledger, peers);

        chores = new ScheduledThreadPoolExecutor(2, Pool.named(directory.self() + "-treasury"));
    }

    List<BindableService> services() {
        return List.of(clerk, prepayments);
    }

    /** This site's own rows of each. */
    List<SystemTable> tables() {
        List<SystemTable> own = new ArrayList<>(BookTables.of(ledger, cashier));
        own.add(advertisements());
        return own;
    }

    @Override
    public void close() {
        chores.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(chores, Duration.ofSeconds(10));
        ledger.flush();
        counter.save();
    }

    private SystemTable advertisements() {
        return new Columns<Counter.Advertised>()
                .text("site", offer -> ledger.self())
                .text("offer", Counter.Advertised::name)
                .text(
                        "kind",
                        offer -> offer.prepaid().isPresent()
                                ? "contract"
                                : offer.buyer().isPresent() ? "coupon" : "sale")
                .text("buyer", offer -> offer.buyer().map(SiteId::name).orElse(""))
                .text("terms", Counter.Advertised::terms)
                .add(
                        "tasks",
                        SqlType.BIGINT,
                        offer -> offer.tasks().isPresent() ? offer.tasks().getAsLong() : null)
                .credits("prepaid", Counter.Advertised::prepaid)
                .add("expires_at", SqlType.TIMESTAMPTZ, offer -> offer.until().truncatedTo(ChronoUnit.MICROS))
                .add("tasks_used", SqlType.BIGINT, Counter.Advertised::used)
                .text("held_by", offer -> String.join(", ", offer.holders()))
                .table(PagesTables.ADVERTISEMENTS, counter::advertisements);
    }
}
