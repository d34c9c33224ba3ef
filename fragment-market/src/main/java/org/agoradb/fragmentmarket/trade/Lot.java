package org.agoradb.fragmentmarket.trade;

import java.util.Optional;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.proto.Deal;
import org.agoradb.proto.FragmentRef;

/** A fragment as it stood when a trade of it was weighed. */
record Lot(TableDefinition table, Fragment fragment, long bytes) {

    static FragmentId id(FragmentRef ref) {
        return new FragmentId(TableId.parse(ref.getTable()), ref.getNumber());
    }

    static FragmentRef ref(FragmentId id) {
        return FragmentRef.newBuilder()
                .setTable(id.table().toString())
                .setNumber(id.number())
                .build();
    }

    static Optional<Lot> in(Catalog catalog, FragmentId id) {
        return catalog.table(id.table())
                .flatMap(table -> table.placement()
                        .fragment(id.number())
                        .map(fragment -> new Lot(table, fragment, catalog.of(id).bytes())));
    }

    FragmentId id() {
        return new FragmentId(table.id(), number());
    }

    int number() {
        return fragment.number();
    }

    Deal.Builder deal(Deal.Kind kind, String reason) {
        return Deal.newBuilder()
                .setKind(kind)
                .setFragment(ref(id()))
                .setSchema(table.name().schema())
                .setTable(table.name().name())
                .setBytes(bytes)
                .setReason(reason);
    }
}
