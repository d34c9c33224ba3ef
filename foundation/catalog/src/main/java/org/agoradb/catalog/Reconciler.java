package org.agoradb.catalog;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Work;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out what was decided about this site's fragments without it, while it was down or cut off, and complies. */
public final class Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
    private static final Duration PERIOD = Duration.ofSeconds(5);

    private final SiteId self;
    private final Catalog catalog;
    private final Holdings holdings;
    private final Transactions transactions;
    private final Stopwatch sinceAsked = Stopwatch.createStarted();
    private Set<Topic> asked = Set.of();
    private Set<SiteId> answered = Set.of();

    public Reconciler(SiteId self, Catalog catalog, Holdings holdings, Transactions transactions) {
        this.self = self;
        this.catalog = catalog;
        this.holdings = holdings;
        this.transactions = transactions;
    }

    /** To be called at a start, once the site knows who is up, and every second from then on. */
    public synchronized void tick() {
        List<TableDefinition> shared =
                holdings.tables().stream().filter(this::hasCopies).toList();
        boolean known = holdings.copies().knowsItsStanding();
        boolean asks = !shared.isEmpty() && (!known || !hasHeardAll() || !isFresh());
        if (asks) {
            ask();
        }
        Directory directory = catalog.directory();
        Set<Copies.Tenure> lost = new HashSet<>();
        List<Relocation> missed = shared.stream()
                .flatMap(table -> missed(table, directory).stream())
                .toList();
        missed.forEach(relocation -> relocation.replaced().stream()
                .filter(old -> loses(old, relocation))
                .forEach(old -> lost.add(
                        new Copies.Tenure(new FragmentId(relocation.before().id(), old.number()), old.epoch()))));
        if (known || shared.isEmpty() || hasHeardAll()) {
            holdings.copies().learned(lost);
        }
        missed.forEach(this::comply);
        if (catalog.locator().isSmall() ? isFresh() : asks) {
            holdings.register()
                    .forgetPointers(relation -> directory.isDropped(relation)
                            && (catalog.locator().isSmall() || asked.contains(Topic.id(relation.id()))));
        }
    }

    /** In a large federation it asks about the tables that it holds or has held, and the servers are its witnesses. */
    private void ask() {
        asked = holdings.register().relations().stream()
                .filter(relation -> !relation.fragmentsAt(self).isEmpty()
                        || !self.equals(holdings.register()
                                .authorities()
                                .get(relation.name().schema())))
                .map(relation -> Topic.id(relation.id()))
                .collect(Collectors.toSet());
        answered = catalog.cache().refresh(asked, List.of());
        sinceAsked.reset().start();
    }

    private boolean hasHeardAll() {
        Locator locator = catalog.locator();
        return locator.isSmall()
                ? catalog.sitesAnswering().containsAll(locator.sitesUp())
                : Stream.concat(
                                locator.witnesses().stream(),
                                holdings.tables().stream()
                                        .filter(this::hasCopies)
                                        .flatMap(table -> Versioned.of(table).holders()))
                        .allMatch(site -> answered.contains(site) || !locator.isUp(site));
    }

    private boolean isFresh() {
        return catalog.locator().isSmall()
                ? catalog.cache().isFresherThan(PERIOD)
                : sinceAsked.elapsed().compareTo(PERIOD) < 0;
    }

    private boolean hasCopies(TableDefinition table) {
        return table.placement().fragments().stream()
                .anyMatch(fragment ->
                        !fragment.copies().isEmpty() && fragment.holders().contains(self));
    }

    /** Empty unless it concerns a fragment held here. */
    private Optional<Relocation> missed(TableDefinition own, Directory directory) {
        List<Fragment> after =
                own.placement().updated(directory.lastHeardOf(own.id())).fragments();
        return Optional.of(new Relocation(own, after, Set.of(), Set.of(), Relocation.Attachment.NONE))
                .filter(relocation -> relocation.replaced().stream()
                        .anyMatch(old -> old.holders().contains(self)));
    }

    private boolean loses(Fragment old, Relocation relocation) {
        return relocation.made().stream()
                .noneMatch(made -> made.number() == old.number()
                        && made.owner().equals(old.owner())
                        && made.holders().contains(self)
                        && made.copyAt(self).equals(old.copyAt(self)));
    }

    /** It is a transaction of this site alone. It fails if the site is itself party to what it has heard of. */
    private void comply(Relocation relocation) {
        Work work = Work.amending(relocation.amendment(Optional.of(Timestamp.END)));
        try (Transaction transaction = transactions.begin()) {
            Answers.await(transaction.commit(Map.of(self, work)));
            LOG.info(
                    "Fragments of {} changed hands without this site",
                    relocation.before().name());
        } catch (AgoraException e) {
            LOG.debug(
                    "Cannot yet record where the fragments of {} are",
                    relocation.before().name(),
                    e);
        }
    }
}
