package org.agoradb.catalog;

import com.google.common.collect.Maps;
import io.grpc.BindableService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.CataloguingGrpc;
import org.agoradb.proto.ListingSpec;
import org.agoradb.proto.MeasuringGrpc;
import org.agoradb.proto.Notice;
import org.agoradb.proto.TableRef;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Work;

/** A home site's cache of the federation's definitions and statistics. */
public final class Catalog implements Statistics {
    private static final Duration DEADLINE = Duration.ofSeconds(3);

    /** A statement that finds the cache older than this has it refreshed, without waiting. */
    private static final Duration STATISTICS_LIFE = Duration.ofSeconds(2);

    private final SiteId self;
    private final Holdings holdings;
    private final Transactions transactions;
    private final Peers peers;
    private final Supplier<List<SiteId>> sitesUp;

    /** Counts refreshes begun and notices received, to tell which came first. */
    private final AtomicLong events = new AtomicLong();

    private final AtomicLong lastNotice = new AtomicLong(events.incrementAndGet());
    private volatile long lastAsked = System.nanoTime();
    private volatile Cached cached = new Cached(0, new Directory(Map.of(), Set.of(), Optional.empty(), 0));

    private record Cached(long begun, Directory directory) {}

    public Catalog(
            SiteId self, Holdings holdings, Transactions transactions, Peers peers, Supplier<List<SiteId>> sitesUp) {
        this.self = self;
        this.holdings = holdings;
        this.transactions = transactions;
        this.peers = peers;
        this.sitesUp = sitesUp;
    }

    public List<BindableService> services() {
        return List.of(new CatalogService(self, holdings, transactions, this::outdate));
    }

    /**
     * Plans a statement. No owner would notice if a stale cache made it fail or find nothing to do, so such a result
     * stands only once the cache is known to be current.
     */
    public <T> T resolve(Function<Definitions, T> planner) {
        if (cached.begun() < lastNotice.get()) {
            refresh();
            return planner.apply(directory());
        }
        Directory used = directory();
        try {
            T planned = planner.apply(used);
            if (!(planned instanceof Command.Nothing
                            || planned instanceof Definition
                            || planned instanceof Command.Reshape)
                    || isCurrent(used)) {
                refreshIfOld();
                return planned;
            }
        } catch (AgoraException e) {
            if (isCurrent(used)) {
                throw e;
            }
        }
        return planner.apply(directory());
    }

    /** Asks every site that is up what it answers for. */
    public void refresh() {
        Answers.await(ask());
    }

    /** Every schema that the cache knows, by name. */
    public List<String> schemas() {
        return directory().schemas();
    }

    /** Every table, with current statistics in {@link #of}. */
    public List<TableDefinition> tables() {
        refresh();
        return directory().tables();
    }

    @Override
    public FragmentStatistics of(FragmentId fragment) {
        return directory().of(fragment);
    }

    /** The work that each party must do, and commit, for a statement to take effect. */
    public Map<SiteId, Work> revise(Definition definition) {
        Revision revision = Reviser.revise(definition, self, directory());
        revision.replacements.stream()
                .flatMap(replacement -> replacement.before().flatMap(Versioned::table).stream())
                .forEach(this::requireCopiesUp);
        Work work = Work.amending(revision.amendment());
        return new TreeMap<>(Maps.asMap(revision.parties(sitesUp.get()), party -> work));
    }

    /** Tells the sites that are up to refresh before their next statement. */
    public void announce() {
        outdate();
        Answers.await(Answers.all(sitesUp.get().stream()
                .filter(site -> !site.equals(self))
                .map(site -> Answers.<Notice>from(
                                site, answer -> stub(site).notify(Notice.getDefaultInstance(), answer))
                        .exceptionally(unheard -> Notice.getDefaultInstance()))
                .toList()));
    }

    /** Has a table's owners measure it afresh. */
    public CompletableFuture<?> measure(TableDefinition table) {
        TableRef ref = TableRef.newBuilder().setId(table.id().toString()).build();
        return Answers.all(table.placement().fragments().stream()
                .map(Fragment::owner)
                .distinct()
                .map(site -> Answers.<Notice>from(
                        site,
                        answer -> MeasuringGrpc.newStub(peers.channel(site)).measure(ref, answer)))
                .toList());
    }

    public Reservations reservations() {
        return new Reservations(this);
    }

    /** The definitions as they are cached now. What it gives never changes. */
    public Definitions definitions() {
        return directory();
    }

    /** Who holds what of every table, having asked every site that is up. */
    public List<Holding> holdings() {
        refresh();
        Directory directory = directory();
        return directory.tables().stream()
                .flatMap(table -> directory.holdings(table).stream())
                .toList();
    }

    /** Each schema's authority, having asked every site that is up. */
    public Map<String, SiteId> authorities() {
        refresh();
        return directory().authorities();
    }

    /** The sites that answered when all were last asked. */
    public Set<SiteId> sitesAnswering() {
        return directory().answered();
    }

    /** A site that takes part in every commit to a fragment: its owner, unless only a copy is up. */
    public SiteId currentHolder(Fragment fragment) {
        return fragment.copies().isEmpty()
                ? fragment.owner()
                : fragment.currentHolders().stream()
                        .filter(sitesUp.get()::contains)
                        .findFirst()
                        .orElse(fragment.owner());
    }

    boolean hasHeardAll() {
        return sitesAnswering().containsAll(sitesUp.get());
    }

    boolean isFresherThan(Duration age) {
        return cached.begun() > lastNotice.get() && System.nanoTime() - lastAsked < age.toNanos();
    }

    /** The commit would fail anyway, but would not name the way out. */
    private void requireCopiesUp(TableDefinition table) {
        List<SiteId> up = sitesUp.get();
        for (Fragment fragment : table.placement().fragments()) {
            for (SiteId holder : fragment.holders()) {
                if (!fragment.copies().isEmpty() && !up.contains(holder)) {
                    throw WayOut.added(
                            Problem.UNREACHABLE.with(holder, "it is down"), WayOut.without(holder, table, fragment));
                }
            }
        }
    }

    private boolean isCurrent(Directory used) {
        refresh();
        return directory().definesSameAs(used);
    }

    private void refreshIfOld() {
        if (System.nanoTime() - lastAsked > STATISTICS_LIFE.toNanos()) {
            var unused = ask();
        }
    }

    private CompletableFuture<?> ask() {
        lastAsked = System.nanoTime();
        long begun = events.incrementAndGet();
        Directory before = directory();
        Map<SiteId, Listing> answers = new ConcurrentHashMap<>();
        List<CompletableFuture<Boolean>> calls = sitesUp.get().stream()
                .map(site -> Answers.<ListingSpec>from(
                                site,
                                answer ->
                                        stub(site).describe(before.listing(site).request(), answer))
                        .thenAccept(
                                answer -> answers.put(site, before.listing(site).updated(answer)))
                        .handle((heard, silent) -> silent == null))
                .toList();
        return Answers.all(calls).thenRun(() -> {
            Map<SiteId, Listing> listings = new TreeMap<>(before.listings());
            listings.putAll(answers);
            keep(new Cached(begun, new Directory(listings, answers.keySet(), Optional.of(directory()), begun)));
        });
    }

    private synchronized void keep(Cached fresh) {
        if (fresh.begun() > cached.begun()) {
            cached = fresh;
        }
    }

    private void outdate() {
        lastNotice.accumulateAndGet(events.incrementAndGet(), Math::max);
    }

    Directory directory() {
        return cached.directory();
    }

    CataloguingGrpc.CataloguingStub stub(SiteId site) {
        return CataloguingGrpc.newStub(peers.channel(site)).withDeadlineAfter(DEADLINE);
    }
}
