package org.agoradb.catalog;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Work;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out which of a site's schemas were taken over while it was down or cut off. It steps down if it was their
 * authority, and hands the new one whatever that did not know of.
 */
public final class Succession {
    /** How often {@link #tick} should be called. */
    public static final Duration TICK = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(Succession.class);

    private final SiteId self;
    private final DirectoryCache cache;
    private final Locator locator;
    private final Holdings holdings;
    private final Transactions transactions;
    private final Set<TableId> reported = new HashSet<>();

    /** The witnesses that have been asked since they last came up. */
    private final Set<SiteId> heard = new HashSet<>();

    Succession(SiteId self, DirectoryCache cache, Locator locator, Holdings holdings, Transactions transactions) {
        this.self = self;
        this.cache = cache;
        this.locator = locator;
        this.holdings = holdings;
        this.transactions = transactions;
    }

    public synchronized void tick() {
        Takeovers takeovers = holdings.register().takeovers();
        List<SiteId> witnesses = locator.witnesses();
        heard.retainAll(witnesses);
        boolean doubt = takeovers.takeDoubt();
        if (doubt || !heard.containsAll(witnesses)) {
            Set<Topic> topics = schemas(doubt);
            heard.addAll(topics.isEmpty() ? witnesses : cache.refresh(topics, List.of()));
        }
        takeovers.accept(cache.directory());
        List<TableId> strays = takeovers.strays();
        if (!strays.isEmpty()) {
            cache.refresh(strays.stream().map(Topic::id).collect(Collectors.toSet()), List.of());
            strays.forEach(this::offer);
        }
        cache.tidy();
    }

    /** Those that this site has or holds a part of, or {@code all} that it knows. */
    private Set<Topic> schemas(boolean all) {
        return Stream.concat(
                        Maps.filterValues(holdings.register().authorities(), site -> all || site.equals(self))
                                .keySet()
                                .stream(),
                        holdings.tables().stream().map(table -> table.name().schema()))
                .map(Topic::authority)
                .collect(Collectors.toSet());
    }

    private void offer(TableId id) {
        Directory directory = cache.directory();
        Optional<Versioned> stray = directory
                .heardOf(id)
                .filter(relation -> relation.holders().noneMatch(holder -> directory.denies(holder, relation)));
        SiteId authority = stray.map(
                        relation -> directory.authorities().get(relation.name().schema()))
                .orElse(null);
        if (!holdings.register().knows(id)
                || (stray.isEmpty() && directory.heardOf(id).isPresent())
                || (authority != null && directory.listing(authority).items().containsKey(id))) {
            holdings.register().takeovers().settled(id);
        } else if (authority != null && directory.answered().contains(authority)) {
            adopt(stray.get(), authority, directory);
        }
    }

    private void adopt(Versioned stray, SiteId authority, Directory directory) {
        try (Transaction transaction = transactions.begin()) {
            Revision revision = Reviser.adoption(stray, self, directory);
            Work work = Work.amending(revision.amendment());
            Answers.await(transaction.commit(Maps.toMap(revision.parties(List.of()), party -> work)));
            holdings.register().takeovers().settled(stray.id());
            cache.outdate();
            LOG.info("Site {} took its schema over without {}, and now has it", authority, stray.name());
        } catch (AgoraException e) {
            if (!e.is(Problem.STALE) && reported.add(stray.id())) {
                LOG.warn("{} stays hidden until site {} can adopt it: {}", stray.name(), authority, e.getMessage());
            }
        }
    }
}
