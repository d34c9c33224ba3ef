package org.agoradb.catalog;

import com.google.common.base.Ticker;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.BindableService;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.agoradb.core.command.Definition;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.CataloguingGrpc;
import org.agoradb.proto.MeasuringGrpc;
import org.agoradb.proto.Notice;
import org.agoradb.proto.TableRef;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Work;

/** A home site's cache of the federation's definitions and statistics. */
public final class Catalog implements Statistics {
    private final SiteId self;
    private final Holdings holdings;
    private final Transactions transactions;
    private final Peers peers;
    private final Locator locator;
    private final DirectoryCache cache;
    private final Succession succession;

    public Catalog(SiteId self, Holdings holdings, Transactions transactions, Peers peers, Locator locator) {
        this(self, holdings, transactions, peers, locator, Ticker.systemTicker());
    }

    public Catalog(
            SiteId self, Holdings holdings, Transactions transactions, Peers peers, Locator locator, Ticker ticker) {
        this.self = self;
        this.holdings = holdings;
        this.transactions = transactions;
        this.peers = peers;
        this.locator = locator;
        this.cache = new DirectoryCache(self, peers, locator, ticker);
        this.succession = new Succession(self, cache, locator, holdings, transactions);
    }

    public List<BindableService> services() {
        return List.of(new CatalogService(self, holdings, transactions, () -> {
            cache.outdate();
            return locator.advertise();
        }));
    }

    public Succession succession() {
        return succession;
    }

    /** Plans a statement, again if the cache turns out to have lacked something that it needed. */
    public <T> T resolve(Function<Definitions, T> planner) {
        return new Resolver(cache, locator).resolve(planner);
    }

    /** Asks again about all that the cache holds. */
    public void refresh() {
        cache.refresh();
    }

    /** Brings one table up to date, and gives the sites that answered, of those that know it and of {@code also}. */
    @CanIgnoreReturnValue
    public Set<SiteId> refresh(TableId table, Collection<SiteId> also) {
        return cache.refresh(Set.of(Topic.id(table)), also);
    }

    /** Brings the whole catalog into the cache, which asks every site that holds anything. It stays for a minute at least. */
    public void survey() {
        cache.refresh(Set.of(Topic.EVERYTHING), List.of());
    }

    /** As cached. In a large federation it is looked up, unless that was done lately. */
    public Optional<TableDefinition> table(TableId id) {
        if (!locator.isSmall() && directory().find(id).isEmpty() && !cache.interests.hasBorrowed(Topic.id(id))) {
            refresh(id, List.of());
        }
        return directory().table(id);
    }

    /** Of those that this site knows. */
    public List<SiteId> sitesUp() {
        return locator.sitesUp();
    }

    /** Of the whole federation, however large. */
    public List<SiteId> everySiteUp() {
        return locator.everySiteUp();
    }

    /** Every schema that the cache knows, by name. */
    public List<String> schemas() {
        return directory().schemas();
    }

    @Override
    public FragmentStatistics of(FragmentId fragment) {
        return directory().of(fragment);
    }

    @Override
    public Optional<Set<SiteId>> audience() {
        return directory().tables().stream()
                .filter(table -> table.access().trust().isPresent() && table.trusts(self))
                .map(table -> table.placement().permitted())
                .reduce((some, others) -> Set.copyOf(Sets.intersection(some, others)));
    }

    /** The work that each party must do, and commit, for a statement to take effect. */
    public Map<SiteId, Work> revise(Definition definition) {
        holdings.register().takeovers().accept(directory());
        return new Revisions(self, cache, locator, transactions).work(definition);
    }

    /** Has sites refresh before their next statement: all that are up, or in a large federation the change's {@code parties}. */
    public void announce(Collection<SiteId> parties) {
        cache.outdate();
        Set<SiteId> answering = sitesAnswering();
        List<CompletableFuture<?>> heard = new ArrayList<>();
        for (SiteId site : locator.isSmall() ? Sets.difference(Set.copyOf(locator.sitesUp()), Set.of(self)) : parties) {
            CompletableFuture<?> notice = Answers.<Notice>from(
                            site, answer -> stub(site).notify(Notice.getDefaultInstance(), answer))
                    .exceptionally(unheard -> Notice.getDefaultInstance());
            // One that has just been silent has been waited for once already.
            if (answering.contains(site)
                    || parties.contains(site)
                    || !directory().listings().containsKey(site)) {
                heard.add(notice);
            }
        }
        heard.forEach(Answers::await);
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
        survey();
        Directory directory = directory();
        return directory.tables().stream()
                .flatMap(table -> directory.holdings(table).stream())
                .toList();
    }

    /** Who holds what of one table, as cached. */
    public List<Holding> holdings(TableDefinition table) {
        return directory().holdings(table);
    }

    /** Each schema's authority, having asked every site that is up. */
    public Map<String, SiteId> authorities() {
        survey();
        return directory().authorities();
    }

    /** The sites that answered when they were last asked. */
    public Set<SiteId> sitesAnswering() {
        return directory().answered();
    }

    /** A site that takes part in every commit to a fragment: its owner, unless only a copy is up. */
    public SiteId currentHolder(Fragment fragment) {
        return fragment.copies().isEmpty()
                ? fragment.owner()
                : fragment.currentHolders().stream()
                        .filter(locator::isUp)
                        .findFirst()
                        .orElse(fragment.owner());
    }

    SiteId self() {
        return self;
    }

    DirectoryCache cache() {
        return cache;
    }

    Locator locator() {
        return locator;
    }

    Directory directory() {
        return cache.directory();
    }

    CataloguingGrpc.CataloguingStub stub(SiteId site) {
        return cache.stub(site);
    }
}
