package org.agoradb.catalog;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Relation;
import org.agoradb.proto.CatalogChange;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/**
 * What a revision does to one table or view. A creation has no before, and a drop no after.
 *
 * @param fills by column id, the value that existing rows take in an added column
 */
record Replacement(Optional<Versioned> before, Optional<Versioned> after, Map<Integer, Value> fills) {
    static Replacement of(@Nullable Relation before, @Nullable Relation after) {
        return new Replacement(
                Optional.ofNullable(before).map(Versioned::of),
                Optional.ofNullable(after).map(Versioned::of),
                Map.of());
    }

    static Replacement decode(CatalogChange.Replacement spec) {
        return new Replacement(
                spec.hasBefore() ? Optional.of(Versioned.of(spec.getBefore())) : Optional.empty(),
                spec.hasAfter() ? Optional.of(Versioned.of(spec.getAfter())) : Optional.empty(),
                spec.getFillsMap());
    }

    CatalogChange.Replacement encode() {
        CatalogChange.Replacement.Builder spec =
                CatalogChange.Replacement.newBuilder().putAllFills(fills);
        before.map(Versioned::spec).ifPresent(spec::setBefore);
        after.map(Versioned::spec).ifPresent(spec::setAfter);
        return spec.build();
    }

    Stream<Versioned> versions() {
        return Stream.concat(before.stream(), after.stream());
    }

    TableId id() {
        return versions().findFirst().orElseThrow().id();
    }
}
