package org.agoradb.yellowpages;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;

/** Sites' advertisements, by each of their properties, so that a new rule or a search need not read them all. */
final class AdvertisementIndex {
    record Indexed(Advertisement advertisement, Facts facts) {}

    private final Map<SiteId, List<Indexed>> bySite = new LinkedHashMap<>();
    private final SetMultimap<Condition.Is, SiteId> byText = LinkedHashMultimap.create();
    private final Map<String, NavigableMap<Double, Set<SiteId>>> byNumber = new HashMap<>();

    /** Takes the place of all the site's earlier ones. */
    List<Indexed> put(SiteId site, List<Advertisement> advertisements) {
        for (Indexed old : bySite.getOrDefault(site, List.of())) {
            old.facts.texts().forEach(text -> byText.remove(text, site));
            old.facts
                    .numbers()
                    .forEach((property, number) -> byNumber.computeIfPresent(property, (same, sorted) -> {
                        sorted.computeIfPresent(
                                number, (equal, sites) -> sites.remove(site) && sites.isEmpty() ? null : sites);
                        return sorted.isEmpty() ? null : sorted;
                    }));
        }
        List<Indexed> indexed = advertisements.stream()
                .map(each -> new Indexed(each, Facts.of(site, each)))
                .toList();
        for (Indexed each : indexed) {
            each.facts.texts().forEach(text -> byText.put(text, site));
            each.facts
                    .numbers()
                    .forEach((property, number) -> byNumber.computeIfAbsent(property, first -> new TreeMap<>())
                            .computeIfAbsent(number, first -> new LinkedHashSet<>())
                            .add(site));
        }
        bySite.put(site, indexed);
        return indexed;
    }

    /** What any of the rules select, by site. */
    NavigableMap<SiteId, List<Advertisement>> select(Collection<Rule> rules) {
        SetMultimap<SiteId, Rule> likely = LinkedHashMultimap.create();
        rules.forEach(rule -> candidates(rule).forEach(site -> likely.put(site, rule)));
        NavigableMap<SiteId, List<Advertisement>> selected = new TreeMap<>();
        likely.asMap()
                .forEach((site, own) -> selected.put(
                        site,
                        bySite.getOrDefault(site, List.of()).stream()
                                .filter(each -> own.stream().anyMatch(rule -> rule.selects(each.facts)))
                                .map(Indexed::advertisement)
                                .toList()));
        selected.values().removeIf(List::isEmpty);
        return selected;
    }

    /** The sites that meet the rule's rarest condition. */
    private Collection<SiteId> candidates(Rule rule) {
        Collection<SiteId> fewest = bySite.keySet();
        for (Condition condition : rule.conditions()) {
            Collection<SiteId> sites = condition instanceof Condition.Within range
                    ? within(range, fewest.size())
                    : byText.get((Condition.Is) condition);
            fewest = sites.size() < fewest.size() ? sites : fewest;
        }
        return fewest;
    }

    /** It stops once it has found {@code enough} to be of no use. */
    private List<SiteId> within(Condition.Within range, int enough) {
        List<SiteId> sites = new ArrayList<>();
        for (Set<SiteId> equal : byNumber.getOrDefault(range.property(), Collections.emptyNavigableMap())
                .subMap(range.least(), true, range.most(), true)
                .values()) {
            if (sites.size() >= enough) {
                break;
            }
            sites.addAll(equal);
        }
        return sites;
    }
}
