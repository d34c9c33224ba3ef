package org.agoradb.yellowpages;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Batch;
import org.agoradb.proto.Listing;
import org.agoradb.proto.PagesEntry;
import org.agoradb.proto.Renewal;
import org.agoradb.proto.Renewed;
import org.agoradb.proto.Replica;
import org.agoradb.proto.Replicated;
import org.agoradb.proto.RuleSpec;
import org.agoradb.proto.SearchRequest;
import org.agoradb.proto.SearchResult;

/** One stint as a backbone server: a state machine that takes messages, and gives those that it wants sent. */
public final class Server {
    static final int MOST_BULLETIN_BYTES = 1 << 20;

    /** By then every site that is up has renewed somewhere, so a server with nobody to copy from has heard all that it will. */
    private static final int SETTLES_AFTER = 10;

    private static final int PAGE = 1000;

    private final SiteId self;
    private final long stint;
    private final Subscriptions subscriptions = new Subscriptions();
    private final Replication replication = new Replication();
    private final Registry registry = new Registry(new Registry.Listener() {
        @Override
        public void relisted(SiteId site) {
            subscriptions.relisted(site);
        }

        @Override
        public void advertised(SiteId site, List<AdvertisementIndex.Indexed> advertisements) {
            subscriptions.advertised(site, advertisements);
        }

        @Override
        public void passOn(SiteId site, boolean withBulletin) {
            replication.passOn(site, withBulletin);
        }
    });

    private List<Listing> servers;
    private boolean settled;
    private long beats;

    /** It takes the {@code remembered} sites to be down until it hears of them, and {@code servers} on trust until it is settled. */
    public Server(SiteId self, long stint, Collection<Listing> remembered, List<Listing> servers) {
        this.self = self;
        this.stint = stint;
        for (Listing listing : remembered) {
            registry.merge(
                    PagesEntry.newBuilder()
                            .setListing(listing.toBuilder().setBeat(-1).setDown(true))
                            .setAgeSeconds(Registry.LIFE)
                            .build(),
                    Registry.Source.REPLICA);
        }
        this.settled = registry.sites().stream().allMatch(self::equals);
        this.servers = servers;
        replication.among(others());
    }

    /** Matches any new advertisements against all rules, and any new rules against all advertisements. */
    public synchronized Renewed renew(Renewal renewal) {
        SiteId site = new SiteId(renewal.getListing().getSite());
        if (renewal.getBulletin().getSerializedSize() > MOST_BULLETIN_BYTES) {
            throw Problem.PAST_LIMIT.with("a site's advertisements can take " + MOST_BULLETIN_BYTES + " bytes");
        }
        Set<Rule> rules = rules(renewal.getSubscription().getRulesList());
        registry.renew(
                renewal.getListing(), Optional.of(renewal.getBulletin()).filter(bulletin -> renewal.hasBulletin()));
        if (renewal.hasSubscription()) {
            subscriptions.subscribe(site, rules, renewal.getSubscription().getAfresh(), registry);
        }
        return Renewed.newBuilder()
                .setServing(true)
                .setSettled(settled)
                .setCensus(registry.sites().size())
                .addAllServers(servers)
                .setEdition(registry.bulletin(site).getEdition())
                .setSubscribed(subscriptions.renew(site))
                .build();
    }

    /** How many subscribers get each of a site's advertisements, added up. */
    public synchronized long selections(SiteId site) {
        return subscriptions.selections(site);
    }

    synchronized Replicated replicate(Replica replica) {
        Replicated.Builder answer = Replicated.newBuilder().setStint(stint);
        registry.merge(PagesEntry.newBuilder().setListing(replica.getServer()).build(), Registry.Source.SERVER);
        for (PagesEntry entry : replica.getEntriesList()) {
            if (!registry.merge(entry, Registry.Source.REPLICA)) {
                answer.addLacking(entry.getListing().getSite());
            }
        }
        settled |= replica.getComplete() == stint;
        return answer.build();
    }

    synchronized SearchResult search(SearchRequest request) {
        NavigableMap<SiteId, List<Advertisement>> selected = registry.select(rules(request.getRulesList()));
        request.getSitesList().stream()
                .map(SiteId::new)
                .filter(registry.sites()::contains)
                .forEach(site -> selected.putIfAbsent(site, List.of()));
        NavigableSet<SiteId> sites = request.getEverySite() ? registry.sites() : selected.navigableKeySet();
        SearchResult.Builder result = SearchResult.newBuilder().setSettled(settled);
        int bytes = 0;
        for (SiteId site : sites.tailSet(new SiteId(request.getAfter()), false)) {
            if (result.getEntriesCount() == PAGE || bytes > MOST_BULLETIN_BYTES) {
                return result.setMore(true).build();
            }
            PagesEntry entry = registry.entry(site, selected.getOrDefault(site, List.of()));
            bytes += entry.getSerializedSize();
            result.addEntries(entry);
        }
        return result.build();
    }

    /** In a small federation the site itself knows who the servers are, from gossip. */
    synchronized void tick(Optional<List<Listing>> gossiped) {
        settled |= ++beats >= SETTLES_AFTER;
        registry.tick();
        subscriptions.tick();
        servers = gossiped.orElseGet(() -> settled ? Servers.among(registry.listings()) : servers);
        replication.among(others());
    }

    /** An older site that seems down may be a server on the far side of a partition, which must be found again. */
    synchronized List<Listing> lostElders() {
        return registry.listings().stream()
                .filter(listing -> listing.getDown()
                        && listing.getRole() == Listing.Role.IF_CHOSEN
                        && servers.stream()
                                .anyMatch(server -> server.getRole() == Listing.Role.IF_CHOSEN
                                        && Servers.SENIORITY.compare(listing, server) < 0))
                .toList();
    }

    /** Takes in the servers that an elder names. */
    synchronized void found(List<Listing> elsewhere) {
        elsewhere.forEach(server ->
                registry.merge(PagesEntry.newBuilder().setListing(server).build(), Registry.Source.REPLICA));
    }

    synchronized Map<SiteId, Replica.Builder> dueReplicas(boolean regardless) {
        return replication.due(registry, settled, regardless);
    }

    synchronized void replicated(SiteId server, Optional<Replicated> answer) {
        replication.sent(server, answer, registry);
    }

    /** An unsettled server pushes nothing, or it would empty its subscribers' caches. */
    synchronized Map<Subscriptions.Subscriber, Batch.Builder> dueBatches() {
        return settled ? subscriptions.due(registry) : Map.of();
    }

    synchronized void pushed(Subscriptions.Subscriber subscriber, boolean taken) {
        subscriptions.sent(subscriber, taken);
    }

    synchronized String address(SiteId site) {
        return registry.listing(site)
                .or(() -> servers.stream()
                        .filter(server -> server.getSite().equals(site.name()))
                        .findFirst())
                .map(Listing::getAddress)
                .orElseThrow(() -> Problem.UNREACHABLE.with(site, "it is no longer a server"));
    }

    /** All listings, if they are worth storing again. */
    synchronized Optional<List<Listing>> takeChange() {
        return registry.takeChange() ? Optional.of(List.copyOf(registry.listings())) : Optional.empty();
    }

    private List<SiteId> others() {
        return servers.stream()
                .map(server -> new SiteId(server.getSite()))
                .filter(server -> !server.equals(self))
                .toList();
    }

    private static Set<Rule> rules(List<RuleSpec> specs) {
        if (specs.size() > Subscriptions.MOST_RULES) {
            throw Problem.PAST_LIMIT.with("a site can have " + Subscriptions.MOST_RULES + " rules");
        }
        return specs.stream().map(Rule::decode).collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
