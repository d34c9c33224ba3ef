package org.agoradb.catalog;

import static java.util.Comparator.comparing;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.Statistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.Takeover;

/** The federation's catalog as one site has pieced it together from listings. It never changes. */
final class Directory implements Definitions, Statistics {
    private final Map<SiteId, Listing> listings;
    private final Set<SiteId> answered;
    private final Map<String, SiteId> authorities = new HashMap<>();
    private final Map<String, Takeover> takeovers = new HashMap<>();
    private final Map<TableId, Versioned> heard = new HashMap<>();
    private final Map<TableId, Versioned> byId = new HashMap<>();
    private final Map<QualifiedName, Versioned> byName = new HashMap<>();
    private final Map<FragmentId, FragmentStatistics> statistics = new HashMap<>();

    private final long version;

    /** The listings of the sites that have not just {@code answered} count only where nobody knows better. */
    Directory(Map<SiteId, Listing> listings, Set<SiteId> answered, Optional<Directory> before, long newVersion) {
        this.listings = listings;
        this.answered = answered;
        listings.values()
                .forEach(listing -> listing.takeovers()
                        .forEach((schema, takeover) ->
                                takeovers.merge(schema, takeover, BinaryOperator.maxBy(comparing(Takeover::getTerm)))));
        listings.values()
                .forEach(listing -> Maps.filterKeys(
                                listing.authorities(), schema -> listing.term(schema) == term(schema))
                        .forEach(this::addSchema));
        listings.values()
                .forEach(listing -> listing.items()
                        .forEach((id, item) -> heard.merge(
                                id,
                                item.relation(),
                                (one, other) -> other.version() > one.version()
                                        ? other.placedAlsoBy(one)
                                        : one.placedAlsoBy(other))));
        heard.values().stream().filter(relation -> !isDropped(relation)).forEach(this::add);
        byId.values()
                .forEach(relation ->
                        byName.merge(relation.name(), relation, (one, other) -> isConfirmed(other) ? other : one));
        version = before.filter(this::plansSameAs).map(Directory::version).orElse(newVersion);
    }

    private void addSchema(String schema, SiteId authority) {
        if (answered.contains(authority) && listing(authority).term(schema) == term(schema)) {
            if (authority.equals(listing(authority).authorities().get(schema))) {
                authorities.put(schema, authority);
            }
        } else {
            authorities.putIfAbsent(schema, authority);
        }
    }

    private void add(Versioned relation) {
        byId.put(relation.id(), relation);
        relation.fragments()
                .forEach(fragment -> fragment.holders().stream()
                        .flatMap(site ->
                                item(site, relation.id())
                                        .map(item -> item.statistics().get(fragment.number()))
                                        .stream())
                        .findFirst()
                        .ifPresent(measured ->
                                statistics.put(new FragmentId(relation.id(), fragment.number()), measured)));
    }

    /** Its schema's authority has the last word, since other sites may keep a pointer to a table that is gone. */
    boolean isDropped(Versioned relation) {
        SiteId authority = authorities.get(relation.name().schema());
        if (authority != null && answered.contains(authority)) {
            return denies(authority, relation);
        }
        return relation.holders().anyMatch(holder -> denies(holder, relation))
                || (!isConfirmed(relation) && authorityAnswered(relation));
    }

    /** The newest arrangement of a table's fragments that any site has described, even if the table is gone. */
    List<Fragment> lastHeardOf(TableId id) {
        return Optional.ofNullable(heard.get(id)).stream()
                .flatMap(Versioned::fragments)
                .toList();
    }

    /** The latest of each schema that has had one. */
    Map<String, Takeover> takeovers() {
        return takeovers;
    }

    long term(String schema) {
        return takeovers.getOrDefault(schema, Takeover.getDefaultInstance()).getTerm();
    }

    /** The sites that anybody names as a schema's authority, rightly or not. */
    Set<SiteId> claimants(String schema) {
        return listings.values().stream()
                .flatMap(listing -> Stream.ofNullable(listing.authorities().get(schema)))
                .collect(Collectors.toSet());
    }

    /** As the sites describe it, even if its authority does not know it. */
    Optional<Versioned> heardOf(TableId id) {
        return Optional.ofNullable(heard.get(id));
    }

    Set<SiteId> answered() {
        return answered;
    }

    List<Holding> holdings(TableDefinition table) {
        List<Holding> holdings = new ArrayList<>();
        for (Fragment fragment : table.placement().fragments()) {
            for (SiteId site : fragment.holders()) {
                Optional<Listing.Item> item = item(site, table.id());
                FragmentStatistics size = item.map(known -> known.statistics().get(fragment.number()))
                        .orElse(of(new FragmentId(table.id(), fragment.number())));
                Timestamp completeTo = fragment.lagsAt(site)
                        ? item.map(known -> known.completeTo().get(fragment.number()))
                                .map(Timestamp::new)
                                .orElse(Timestamp.ORIGIN)
                        : Timestamp.END;
                holdings.add(new Holding(table, fragment, site, size, completeTo, answered.contains(site)));
            }
        }
        return holdings;
    }

    private Optional<Listing.Item> item(SiteId site, TableId id) {
        return Optional.ofNullable(listing(site).items().get(id));
    }

    /** Whether a site has answered, and has no such relation. */
    boolean denies(SiteId site, Versioned relation) {
        return answered.contains(site) && !listing(site).items().containsKey(relation.id());
    }

    private boolean authorityAnswered(Versioned relation) {
        String schema = relation.name().schema();
        SiteId authority = authorities.get(schema);
        return authority == null ? !schema.equals(Register.DEFAULT_SCHEMA) : answered.contains(authority);
    }

    private boolean isConfirmed(Versioned relation) {
        return answered.stream().anyMatch(site -> listing(site).items().containsKey(relation.id()));
    }

    Listing listing(SiteId site) {
        return listings.getOrDefault(site, Listing.EMPTY);
    }

    Map<SiteId, Listing> listings() {
        return listings;
    }

    SiteId authority(String schema) {
        SiteId authority = authorities.get(schema);
        if (authority != null) {
            return authority;
        }
        throw hasSchema(schema)
                ? WayOut.lostAuthority("in charge of schema \"" + schema + "\"", schema)
                : Problem.NO_SUCH_SCHEMA.with(schema);
    }

    Map<String, SiteId> authorities() {
        return new TreeMap<>(authorities);
    }

    Optional<Versioned> find(TableId id) {
        return Optional.ofNullable(byId.get(id));
    }

    boolean definesSameAs(Directory other) {
        return authorities.equals(other.authorities)
                && Maps.transformValues(byId, Versioned::spec)
                        .equals(Maps.transformValues(other.byId, Versioned::spec));
    }

    /** Rows come and go all the time, and change no plan until a fragment has about doubled or halved. */
    private boolean plansSameAs(Directory other) {
        Function<FragmentStatistics, Object> roughly =
                measured -> List.of(Long.highestOneBit(measured.rows()), measured.columns());
        return definesSameAs(other)
                && Maps.transformValues(statistics, roughly::apply)
                        .equals(Maps.transformValues(other.statistics, roughly::apply));
    }

    List<String> schemas() {
        return Stream.concat(
                        authorities.keySet().stream(), byName.keySet().stream().map(QualifiedName::schema))
                .distinct()
                .sorted()
                .toList();
    }

    List<TableDefinition> tables() {
        return byName.values().stream()
                .flatMap(relation -> relation.table().stream())
                .sorted(comparing(table -> table.name().toString()))
                .toList();
    }

    @Override
    public long version() {
        return version;
    }

    @Override
    public boolean hasSchema(String schema) {
        return authorities.containsKey(schema)
                || schema.equals(Register.DEFAULT_SCHEMA)
                || !relations(schema).isEmpty();
    }

    @Override
    public Optional<Relation> relation(QualifiedName name) {
        return Optional.ofNullable(byName.get(name)).map(Versioned::relation);
    }

    @Override
    public Optional<TableDefinition> table(TableId id) {
        return find(id).flatMap(Versioned::table);
    }

    @Override
    public List<Relation> relations(String schema) {
        return byName.values().stream()
                .map(Versioned::relation)
                .filter(relation -> relation.name().schema().equals(schema))
                .sorted(comparing(relation -> relation.name().name()))
                .toList();
    }

    @Override
    public List<ViewDefinition> dependents(TableId id) {
        return byName.values().stream()
                .filter(relation -> relation.dependencies().contains(id))
                .flatMap(relation -> relation.view().stream())
                .sorted(comparing(view -> view.name().toString()))
                .toList();
    }

    @Override
    public FragmentStatistics of(FragmentId fragment) {
        return statistics.getOrDefault(fragment, FragmentStatistics.EMPTY);
    }
}
