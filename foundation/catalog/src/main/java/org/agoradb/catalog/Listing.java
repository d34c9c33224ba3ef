package org.agoradb.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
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

    /** A relation, with the statistics of that site's fragments of it by number. */
    record Item(long fingerprint, Versioned relation, Map<Integer, FragmentStatistics> statistics) {}

    /** A site's answer to a request: all that it holds, spelling out only what the caller lacks. */
    static ListingSpec describe(SiteId self, Holdings holdings, ListingRequest request) {
        ListingSpec.Builder listing = ListingSpec.newBuilder();
        holdings.authorities().forEach((schema, site) -> listing.putSchemas(schema, site.name()));
        for (Versioned relation : holdings.relations()) {
            ListingSpec.Entry.Builder entry = ListingSpec.Entry.newBuilder();
            for (FragmentId fragment : relation.fragmentsAt(self)) {
                entry.putStatistics(fragment.number(), SchemaCodec.encode(holdings.of(fragment)));
            }
            long fingerprint = Hashing.farmHashFingerprint64()
                            .hashBytes(entry.build().toByteArray())
                            .asLong()
                    + relation.version();
            String id = relation.spec().getId();
            if (Objects.equals(request.getKnownMap().get(id), fingerprint)) {
                entry.clear();
            } else {
                entry.setRelation(relation.spec());
            }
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
            current.put(
                    id,
                    entry.hasRelation()
                            ? new Item(
                                    entry.getFingerprint(),
                                    Versioned.of(entry.getRelation()),
                                    Map.copyOf(Maps.transformValues(entry.getStatisticsMap(), SchemaCodec::decode)))
                            : requireNonNull(items.get(id)));
        });
        return new Listing(Map.copyOf(Maps.transformValues(answer.getSchemasMap(), SiteId::new)), current);
    }
}
