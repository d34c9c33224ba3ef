package org.agoradb.yellowpages;

import com.google.common.collect.Iterables;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.PagesEntry;
import org.agoradb.proto.SearchRequest;
import org.agoradb.proto.SearchResult;

/** Questions to the backbone. Each waits for a server, and falls back on what this site keeps. */
public final class Searches {
    /** {@code settled} is false if the entries may not be all. */
    private record Found(List<PagesEntry> entries, boolean settled) {}

    private final Directory directory;
    private final Calls calls;
    private final Subscriber subscriber;
    private final Clippings clippings;
    private final InstantSource wall;

    Searches(Directory directory, Calls calls, Subscriber subscriber, Clippings clippings, InstantSource wall) {
        this.directory = directory;
        this.calls = calls;
        this.subscriber = subscriber;
        this.clippings = clippings;
        this.wall = wall;
    }

    /** The advertisements that any of the rules select. */
    public List<Posting> advertisements(Collection<Rule> rules) {
        List<Posting> postings = new ArrayList<>();
        for (List<Rule> some : Iterables.partition(rules, Subscriptions.MOST_RULES)) {
            Found found = ask(SearchRequest.newBuilder()
                    .addAllRules(some.stream().map(Rule::encode).toList()));
            Map<SiteId, List<Advertisement>> cached = found.settled ? new TreeMap<>() : clippings.select(some);
            for (PagesEntry entry : found.entries) {
                SiteId site = new SiteId(entry.getListing().getSite());
                Instant expiry = wall.instant().plusSeconds((long) Registry.LIFE - entry.getAgeSeconds());
                Set<Advertisement> kept = Set.copyOf(clippings.of(site));
                cached.remove(site);
                entry.getBulletin()
                        .getAdvertisementsList()
                        .forEach(each ->
                                postings.add(new Posting(site, each, Optional.of(expiry), kept.contains(each))));
            }
            cached.forEach((site, selected) ->
                    selected.forEach(each -> postings.add(new Posting(site, each, Optional.empty(), true))));
        }
        return postings;
    }

    /** The same, and what the {@code followed} rules select of them is kept from now on. */
    public List<Posting> advertisements(Collection<Rule> rules, Set<Rule> followed) {
        subscriber.follow(followed);
        List<Posting> postings = advertisements(rules);
        for (Posting posting : postings) {

            if (!posting.kept()
                    && followed.stream().anyMatch(Rule.selecting(posting.site(), posting.advertisement()))) {
                clippings.anticipate(posting.site(), List.of(posting.advertisement()));
            }
        }
        return postings;
    }

    /** Every site of the federation, by name. Of those that this site knows, its own news is the fresher. */
    public List<Member> everyone() {
        Map<SiteId, Member> all = new TreeMap<>();
        if (!directory.isSmall()) {
            for (PagesEntry entry : ask(SearchRequest.newBuilder().setEverySite(true)).entries) {
                Member member = directory.member(entry.getListing());
                all.put(member.site(), member);
            }
        }
        directory.members().forEach(member -> all.put(member.site(), member));
        return List.copyOf(all.values());
    }

    /** Leaves what a server says of some sites of a large federation among the hearsay. */
    void lookUp(SiteId site) {
        if (!directory.isSmall()) {
            var unused = ask(SearchRequest.newBuilder().addSites(site.name()));
        }
    }

    private Found ask(SearchRequest.Builder request) {
        request.setFederation(directory.membership().federation())
                .setSite(directory.self().name());
        Found best = new Found(List.of(), false);
        for (Iterator<SiteId> servers = subscriber.servers().iterator(); servers.hasNext() && !best.settled; ) {
            SiteId server = servers.next();
            try {
                Found found = pages(server, request.clearAfter());
                best = found.settled || found.entries.size() > best.entries.size() ? found : best;
            } catch (CompletionException e) {
                subscriber.failed(server);
            }
        }
        if (!directory.isSmall()) {
            best.entries.forEach(entry -> directory.overhear(entry.getListing()));
        }
        return best;
    }

    private Found pages(SiteId server, SearchRequest.Builder request) {
        List<PagesEntry> entries = new ArrayList<>();
        while (true) {
            SearchRequest next = request.build();
            SearchResult page = calls.<SearchResult>make(
                            server,
                            () -> directory.address(server),
                            Subscriber.DEADLINE,
                            (stub, answer) -> stub.search(next, answer))
                    .join();
            entries.addAll(page.getEntriesList());
            if (!page.getMore() || page.getEntriesCount() == 0 || entries.size() > Registry.MOST_SITES) {
                return new Found(entries, page.getSettled());
            }
            request.setAfter(entries.get(entries.size() - 1).getListing().getSite());
        }
    }
}
