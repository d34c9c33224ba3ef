package org.agoradb.yellowpages;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Batch;

/** The rules of the sites that renew with one server, what they select, and what each site has yet to be sent. */
final class Subscriptions {
    static final int MOST_RULES = 1000;

    /** A site that has not renewed for so many beats is down, or has gone to another server. */
    private static final int LIFE = 10;

    private static final int MOST_IN_BATCH = 1000;

    static final class Subscriber {
        final SiteId site;
        private Set<Rule> rules = Set.of();
        private final Map<SiteId, List<Advertisement>> selected = new LinkedHashMap<>();
        private final Set<SiteId> unsent = new LinkedHashSet<>();
        private boolean whole = true;
        private boolean sending;
        private long renewedAt;

        private Subscriber(SiteId site) {
            this.site = site;
        }
    }

    private final Map<SiteId, Subscriber> subscribers = new LinkedHashMap<>();
    private final RuleIndex<Subscriber> index = new RuleIndex<>();

    /** For each site, the subscribers that select something of it. */
    private final SetMultimap<SiteId, Subscriber> readers = LinkedHashMultimap.create();

    private long now;

    void subscribe(SiteId site, Set<Rule> rules, boolean afresh, Registry registry) {
        Subscriber subscriber = subscribers.computeIfAbsent(site, Subscriber::new);
        Sets.difference(subscriber.rules, rules).forEach(rule -> index.remove(rule, subscriber));
        Sets.difference(rules, subscriber.rules).forEach(rule -> index.add(rule, subscriber));
        subscriber.rules = rules;
        Map<SiteId, List<Advertisement>> selected = registry.select(rules);
        List.copyOf(Sets.union(subscriber.selected.keySet(), selected.keySet()))
                .forEach(other -> select(subscriber, other, selected.getOrDefault(other, List.of())));
        if (afresh) {
            startOver(subscriber);
        }
    }

    /** Gives false if the site has no subscription. */
    boolean renew(SiteId site) {
        Subscriber subscriber = subscribers.get(site);
        if (subscriber != null) {
            subscriber.renewedAt = now;
        }
        return subscriber != null;
    }

    void advertised(SiteId site, List<AdvertisementIndex.Indexed> advertisements) {
        Map<Subscriber, List<Advertisement>> selections = new LinkedHashMap<>();
        readers.get(site).forEach(reader -> selections.put(reader, new ArrayList<>()));
        for (AdvertisementIndex.Indexed each : advertisements) {
            Set<Subscriber> selecting = new LinkedHashSet<>();
            index.match(each.facts(), selecting::add);
            selecting.forEach(reader -> selections
                    .computeIfAbsent(reader, first -> new ArrayList<>())
                    .add(each.advertisement()));
        }
        selections.forEach((reader, selected) -> select(reader, site, selected));
    }

    long selections(SiteId site) {
        return readers.get(site).stream()
                .mapToLong(
                        reader -> reader.selected.getOrDefault(site, List.of()).size())
                .sum();
    }

    void relisted(SiteId site) {
        readers.get(site).forEach(reader -> reader.unsent.add(site));
    }

    void tick() {
        now++;
        for (Subscriber lapsed : subscribers.values().stream()
                .filter(each -> now - each.renewedAt >= LIFE)
                .toList()) {
            lapsed.rules.forEach(rule -> index.remove(rule, lapsed));
            lapsed.selected.keySet().forEach(site -> readers.remove(site, lapsed));
            subscribers.remove(lapsed.site);
        }
    }

    /** A batch for each subscriber that has news, and no batch on its way. Each must be {@link #sent}. */
    Map<Subscriber, Batch.Builder> due(Registry registry) {
        Map<Subscriber, Batch.Builder> due = new LinkedHashMap<>();
        for (Subscriber subscriber : subscribers.values()) {
            if (subscriber.sending || (subscriber.unsent.isEmpty() && !subscriber.whole)) {
                continue;
            }
            Batch.Builder batch = Batch.newBuilder().setWhole(subscriber.whole);
            for (SiteId site : subscriber.unsent.stream().limit(MOST_IN_BATCH).toList()) {
                batch.addEntries(registry.entry(site, subscriber.selected.getOrDefault(site, List.of())));
                subscriber.unsent.remove(site);
            }
            subscriber.whole = false;
            subscriber.sending = true;
            due.put(subscriber, batch);
        }
        return due;
    }

    /** A batch that failed may or may not have arrived, so the next takes the place of all. */
    void sent(Subscriber subscriber, boolean taken) {
        subscriber.sending = false;
        if (!taken) {
            startOver(subscriber);
        }
    }

    private static void startOver(Subscriber subscriber) {
        subscriber.whole = true;
        subscriber.unsent.clear();
        subscriber.unsent.addAll(subscriber.selected.keySet());
    }

    private void select(Subscriber subscriber, SiteId site, List<Advertisement> selected) {
        if (selected.equals(subscriber.selected.getOrDefault(site, List.of()))) {
            return;
        }
        subscriber.unsent.add(site);
        if (selected.isEmpty()) {
            subscriber.selected.remove(site);
            readers.remove(site, subscriber);
        } else {
            subscriber.selected.put(site, selected);
            readers.put(site, subscriber);
        }
    }
}
