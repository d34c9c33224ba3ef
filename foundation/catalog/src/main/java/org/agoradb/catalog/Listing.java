package org.agoradb.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.ListingRequest;
import org.agoradb.proto.ListingSpec;

/** What one site said that it answers for, the last time that it was asked. */
record Listing(Map<String, SiteId> authorities, Map<TableId, Listing.Item> items) {
    static final Listing EMPTY = new Listing(Map.of(), Map.of());

    /** A relation, with the statistics of that site's fragments of it and the progress of its lagging copies, by number. */
    record Item(
            long fingerprint,
            Versioned relation,
            Map<Integer, FragmentStatistics> statistics,
            Map<Integer, Long> completeTo) {}

    /** A site's answer to a request: all that it holds, spelling out only what the caller lacks. */
    static ListingSpec describe(SiteId self, Holdings holdings, ListingRequest request) {
        ListingSpec.Builder listing = ListingSpec.newBuilder();
        holdings.authorities().forEach((schema, site) -> listing.putSchemas(schema, site.name()));
        for (Versioned relation : holdings.relations()) {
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
        return new Listing(Map.copyOf(Maps.transformValues(answer.getSchemasMap(), SiteId::new)), current);
    }
}
