package org.agoradb.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.ListingRequest;
import org.agoradb.proto.ListingSpec;
import org.agoradb.proto.Takeover;

/** What one site said that it answers for, the last time that it was asked. */
record Listing(Map<String, SiteId> authorities, Map<String, Takeover> takeovers, Map<TableId, Listing.Item> items) {
    static final Listing EMPTY = new Listing(Map.of(), Map.of(), Map.of());

    /** A relation, with the statistics of that site's fragments of it and the progress of its lagging copies, by number. */
    record Item(
            long fingerprint,
            Versioned relation,
            Map<Integer, FragmentStatistics> statistics,
            Map<Integer, Long> completeTo) {}

    /** A site's answer to a request: all that it holds under the topics, spelling out only what the caller lacks. */
    static ListingSpec describe(SiteId self, Holdings holdings, ListingRequest request) {
        ListingSpec.Builder listing = ListingSpec.newBuilder();
        Set<Topic> topics = request.getTopicsCount() == 0
                ? Set.of(Topic.EVERYTHING)
                : request.getTopicsList().stream().map(Topic::decode).collect(Collectors.toSet());
        // A site records a takeover after the authority that it brings, so in this order no void claim passes for a
        // good one.
        Maps.filterKeys(holdings.register().takeovers().all(), schema -> Topic.coverAuthority(topics, schema))
                .forEach((schema, takeover) -> listing.putTakeovers(
                        schema,
                        request.getKnownTermsOrDefault(schema, 0) == takeover.getTerm()
                                ? takeover.toBuilder().clearAdopted().build()
                                : takeover));
        Maps.filterKeys(holdings.register().authorities(), schema -> Topic.coverAuthority(topics, schema))
                .forEach((schema, site) -> listing.putSchemas(schema, site.name()));
        for (Versioned relation : holdings.register().relations(topics)) {
            ListingSpec.Entry.Builder entry = ListingSpec.Entry.newBuilder();
            for (FragmentId fragment : relation.fragmentsAt(self)) {
                entry.putStatistics(fragment.number(), SchemaCodec.encode(holdings.of(fragment)));
            }
            Hasher hasher = Hashing.farmHashFingerprint64()
                    .newHasher()
                    .putBytes(entry.build().toByteArray())
                    .putLong(relation.version());
            relation.fragments()
                    .forEach(fragment -> hasher.putInt(fragment.number()).putLong(fragment.epoch()));
            long fingerprint = hasher.hash().asLong();
            String id = relation.spec().getId();
            if (Objects.equals(request.getKnownMap().get(id), fingerprint)) {
                entry.clear();
            } else {
                entry.setRelation(relation.spec());
            }
            relation.fragments()
                    .filter(fragment -> fragment.lagsAt(self))
                    .forEach(fragment -> entry.putCompleteTo(
                            fragment.number(),
                            holdings.copies()
                                    .completeTo(new FragmentId(relation.id(), fragment.number()))
                                    .micros()));
            listing.putEntries(id, entry.setFingerprint(fingerprint).build());
        }
        return listing.build();
    }

    ListingRequest request() {
        ListingRequest.Builder request = ListingRequest.newBuilder();
        items.forEach((id, item) -> request.putKnown(id.toString(), item.fingerprint()));
        takeovers.forEach((schema, takeover) -> request.putKnownTerms(schema, takeover.getTerm()));
        return request.build();
    }

    /** The listing that the answer to this one's {@link #request} describes. */
    Listing updated(ListingSpec answer) {
        Map<TableId, Item> current = new HashMap<>();
        answer.getEntriesMap().forEach((text, entry) -> {
            TableId id = TableId.parse(text);
            Versioned relation = entry.hasRelation()
                    ? Versioned.of(entry.getRelation())
                    : requireNonNull(items.get(id)).relation();
            Map<Integer, FragmentStatistics> statistics = entry.hasRelation()
                    ? Map.copyOf(Maps.transformValues(entry.getStatisticsMap(), SchemaCodec::decode))
                    : requireNonNull(items.get(id)).statistics();
            current.put(id, new Item(entry.getFingerprint(), relation, statistics, entry.getCompleteToMap()));
        });
        Map<String, Takeover> whole = new HashMap<>();
        answer.getTakeoversMap()
                .forEach((schema, takeover) -> whole.put(
                        schema,
                        takeover.getTerm() == term(schema) ? takeovers.getOrDefault(schema, takeover) : takeover));
        return new Listing(Map.copyOf(Maps.transformValues(answer.getSchemasMap(), SiteId::new)), whole, current);
    }

    /** Of the latest takeover of a schema that the site had heard of; zero for none. */
    long term(String schema) {
        return takeovers.getOrDefault(schema, Takeover.getDefaultInstance()).getTerm();
    }

    /** The authorities and the holders. */
    Stream<SiteId> sitesNamed() {
        return Stream.concat(
                authorities.values().stream(),
                items.values().stream().flatMap(item -> item.relation().holders()));
    }

    Listing about(Set<Topic> topics) {
        return keeping(schema -> Topic.coverAuthority(topics, schema), item -> Topic.cover(topics, item.relation()));
    }

    /** With what the site has since said about some topics. */
    Listing replacing(Set<Topic> topics, Listing answer) {
        Listing rest =
                keeping(schema -> !Topic.coverAuthority(topics, schema), item -> !Topic.cover(topics, item.relation()));
        return new Listing(
                both(rest.authorities, answer.authorities),
                both(rest.takeovers, answer.takeovers),
                both(rest.items, answer.items));
    }

    private Listing keeping(Predicate<String> schemas, Predicate<Item> relations) {
        return new Listing(
                Map.copyOf(Maps.filterKeys(authorities, schemas::test)),
                Map.copyOf(Maps.filterKeys(takeovers, schemas::test)),
                Map.copyOf(Maps.filterValues(items, relations::test)));
    }

    private static <K, V> Map<K, V> both(Map<K, V> older, Map<K, V> newer) {
        return ImmutableMap.<K, V>builder().putAll(older).putAll(newer).buildKeepingLast();
    }
}
