package org.agoradb.catalog;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.transactions.Answers;

/** One enquiry into some topics of a large federation's catalog. Each answer may name further sites and topics to ask. */
final class Canvass {
    private static final int AT_ONCE = 64;

    interface Asker {
        /** Empty if the site does not answer. */
        CompletableFuture<Optional<Listing>> ask(SiteId site, Set<Topic> topics);
    }

    final Set<Topic> topics;
    final Set<SiteId> asked = new TreeSet<>();
    final Map<SiteId, Listing> answers = new TreeMap<>();

    private final Locator locator;
    private final Asker asker;

    Canvass(Set<Topic> topics, Locator locator, Asker asker) {
        this.topics = new LinkedHashSet<>(topics);
        this.locator = locator;
        this.asker = asker;
    }

    /** Starts with {@code first}, the advertisers, and whoever had something under the topics {@code before}. */
    void complete(Collection<SiteId> first, Directory before, Set<Topic> followed) {
        Set<SiteId> silent = new HashSet<>();
        do {
            Set<SiteId> due = new TreeSet<>(first);
            due.addAll(locator.advertisers(topics, followed));
            before.listings().forEach((site, listing) -> {
                if (!listing.about(topics).items().isEmpty()) {
                    due.add(site);
                }
            });
            answers.clear();
            asked.clear();
            asked.addAll(silent);
            while (!asked.containsAll(due)) {
                ask(List.copyOf(Sets.difference(due, asked)));
                answers.values().forEach(listing -> listing.sitesNamed().forEach(due::add));
            }
            silent.addAll(Sets.difference(asked, answers.keySet()));
        } while (!topics.contains(Topic.EVERYTHING) && topics.addAll(implied()));
    }

    private void ask(List<SiteId> sites) {
        asked.addAll(sites);
        for (List<SiteId> wave : Iterables.partition(Iterables.filter(sites, locator::isUp), AT_ONCE)) {
            Maps.toMap(wave, site -> asker.ask(site, topics))
                    .forEach((site, answer) -> Answers.await(answer).ifPresent(listing -> answers.put(site, listing)));
        }
    }

    /** A relation cannot be judged without its authority, nor a view used without what it reads. */
    private List<Topic> implied() {
        Map<TableId, Versioned> heard = new HashMap<>();
        answers.values().forEach(listing -> listing.items().forEach((id, item) -> heard.put(id, item.relation())));
        return heard.values().stream()
                .flatMap(relation -> Stream.concat(
                        Stream.of(Topic.authority(relation.name().schema())),
                        relation.dependencies().stream()
                                .filter(id -> !heard.containsKey(id))
                                .map(Topic::id)))
                .toList();
    }
}
