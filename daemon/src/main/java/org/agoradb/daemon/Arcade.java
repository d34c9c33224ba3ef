package org.agoradb.daemon;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.estimate.Invocations;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.thread.Chores;
import org.agoradb.core.wire.Peers;
import org.agoradb.ledger.Ledger;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Quotes;
import org.agoradb.providers.functions.Courier;
import org.agoradb.providers.functions.FunctionHost;
import org.agoradb.providers.functions.Shelf;
import org.agoradb.providers.functions.Stocktaker;
import org.agoradb.storage.Storage;
import org.agoradb.yellowpages.Attributes;

/** The functions that a site publishes and runs, wired together, with what it shows of them and pays for them. */
final class Arcade implements AutoCloseable {
    final FunctionHost host;
    final Courier courier;
    final Stocktaker stocktaker;
    /** Its chore waits for other sites. */
    final ScheduledExecutorService chores = Executors.newSingleThreadScheduledExecutor(Chores.named("stocktaking"));

    private final Defences defences;
    private final Ledger ledger;

    Arcade(Defences defences, Storage storage, Catalog catalog, Peers peers, Ledger ledger, InstantSource wall) {
        this.defences = defences;
        this.ledger = ledger;
        Shelf shelf = new Shelf(storage.records("routines"), storage.records("modules"));
        courier = new Courier(defences.self, shelf, defences.credentials, peers, catalog::sitesUp);
        host = new FunctionHost(
                defences.self,
                shelf,
                courier,
                () -> defences.config.get().functions(),
                defences.config.get().memory().heap());
        stocktaker = new Stocktaker(defences.self, shelf, catalog, wall);
    }

    Optional<String> obstacle(Task task) {
        return task.routines().stream()
                .flatMap(routine -> objection(routine).stream())
                .findFirst();
    }

    Optional<String> objection(Routine routine) {
        SiteId publisher = routine.licence().publisher();
        return defences.roster.isExpelled(publisher)
                ? Optional.of("function " + routine.name() + " is from " + publisher + ", which has been expelled")
                : host.objection(routine);
    }

    /** A bid is firm, so a publisher is paid for the calls that are expected, as the site is for its work. */
    static List<Quotes.Royalty> royalties(Task task, Statistics statistics) {
        List<Quotes.Royalty> royalties = new ArrayList<>();
        Invocations.of(task, statistics)
                .forEach((routine, calls) -> royalties.add(Quotes.Royalty.newBuilder()
                        .setPublisher(routine.licence().publisher().name())
                        .setFunction(routine.name().toString())
                        .setCostMicros(routine.licence().priceOf(calls).micros())
                        .build()));
        royalties.removeIf(royalty -> royalty.getCostMicros() <= 0);
        return royalties;
    }

    void pay(Quotes.Royalty royalty, String query) {
        ledger.pay(
                new SiteId(royalty.getPublisher()),
                new Money(royalty.getCostMicros()),
                "function " + royalty.getFunction(),
                query);
    }

    List<Advertisement> advertisements() {
        return stocktaker.published().stream().map(Arcade::advertisement).toList();
    }

    private static Advertisement advertisement(Routine routine) {
        Advertisement.Builder shown = Advertisement.newBuilder()
                .setKind(Advertisement.Kind.FUNCTION)
                .setName(routine.name().toString())
                .setPriceMicros(routine.licence().price().micros())
                .addAttributes(Attributes.of("signature", routine.shape().toString()))
                .addAttributes(Attributes.of("memory", (double) routine.code().memory()))
                .addAttributes(Attributes.of("sha256", routine.code().digest()));
        routine.licence().trusted().forEach(site -> shown.addAttributes(Attributes.of("runs_at", site.name())));
        return shown.build();
    }

    @Override
    public void close() {
        chores.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(chores, Duration.ofSeconds(10));
        host.close();
    }
}
