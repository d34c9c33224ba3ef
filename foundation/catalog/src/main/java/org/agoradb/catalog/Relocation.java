package org.agoradb.catalog;

import static java.util.stream.Collectors.toSet;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.CatalogChange;
import org.agoradb.proto.RelocationSpec;
import org.agoradb.storage.Records;
import org.agoradb.transactions.Amendment;
import org.agoradb.transactions.HandOver;

/**
 * A change to some of a table's fragments, or to who holds them. Only their holders take part, and the table keeps its
 * version: the new fragments' greater epochs tell everyone else which arrangement is newer.
 *
 * @param after all of the table's fragments, the unchanged ones too
 * @param absent holders that the operator says are down, and that will learn of it when they return
 * @param witnesses other sites that record it, so that an absent holder finds somebody to learn from
 */
public record Relocation(
        TableDefinition before, List<Fragment> after, Set<SiteId> absent, Set<SiteId> witnesses, Attachment attachment)
        implements HandOver.Terms {
    /** Opaque bytes that reach every party if the relocation commits, and none if it does not. */
    public record Attachment(String id, ByteString content) {
        public static final Attachment NONE = new Attachment("", ByteString.EMPTY);
    }

    public static Relocation decode(RelocationSpec spec) {
        return new Relocation(
                (TableDefinition) SchemaCodec.decode(spec.getBefore()),
                spec.getAfterList().stream().map(SchemaCodec::decode).toList(),
                Set.of(),
                Set.of(),
                new Attachment(spec.getId(), spec.getAttachment()));
    }

    public RelocationSpec.Builder encode() {
        return RelocationSpec.newBuilder()
                .setBefore(SchemaCodec.encode(before))
                .addAllAfter(after.stream().map(SchemaCodec::encode).toList())
                .setId(attachment.id())
                .setAttachment(attachment.content());
    }

    public List<Fragment> replaced() {
        Set<Fragment> kept = Set.copyOf(after);
        return before.placement().fragments().stream()
                .filter(fragment -> !kept.contains(fragment))
                .toList();
    }

    public List<Fragment> made() {
        Set<Fragment> old = Set.copyOf(before.placement().fragments());
        return after.stream().filter(fragment -> !old.contains(fragment)).toList();
    }

    /** The fragments of which a site must fetch rows before this can commit. */
    public List<Arrival> arrivalsAt(SiteId site) {
        return made().stream()
                .filter(fragment -> gains(site, fragment))
                .map(fragment -> Arrival.of(before, fragment))
                .toList();
    }

    private boolean gains(SiteId site, Fragment made) {
        Optional<Fragment> was = before.placement()
                .fragment(made.number())
                .filter(old -> old.holders().contains(site));
        return made.holders().contains(site)
                && (was.isEmpty()
                        || (was.get().lagsAt(site) && !made.lagsAt(site) && !made.isPromotedSince(was.get())));
    }

    @Override
    public Set<SiteId> owners() {
        return present(replaced().stream().map(Fragment::owner));
    }

    @Override
    public Set<SiteId> parties() {
        Stream<SiteId> holders =
                Stream.concat(replaced().stream(), made().stream()).flatMap(fragment -> fragment.holders().stream());
        return present(Stream.concat(holders, witnesses.stream()));
    }

    private Set<SiteId> present(Stream<SiteId> sites) {
        return sites.filter(site -> !absent.contains(site)).collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public Amendment amendment(Optional<Timestamp> fence) {
        RelocationSpec.Builder spec = encode();
        fence.ifPresent(time -> spec.setFence(time.micros()));
        return new Amendment(
                Set.of(before.id()),
                Stream.concat(replaced().stream(), made().stream())
                        .map(fragment -> new FragmentId(before.id(), fragment.number()))
                        .collect(toSet()),
                Set.of(),
                CatalogChange.newBuilder().setRelocation(spec).build().toByteString());
    }

    static Optional<RelocationSpec> in(Amendment amendment) {
        return amendment.fragments().isEmpty()
                ? Optional.empty()
                : Optional.of(Records.parse(CatalogChange.parser(), amendment.change())
                        .getRelocation());
    }

    /** Refuses it if a party's own definition shows that it was planned on old news. */
    void check(SiteId self, Optional<TableDefinition> own) {
        boolean stale = own.map(table -> table.version() > before.version()
                        || !table.placement()
                                .updated(before.placement().fragments())
                                .fragments()
                                .containsAll(replaced()))
                .orElseGet(() -> replaced().stream()
                        .anyMatch(fragment -> fragment.holders().contains(self)));
        if (stale) {
            throw Problem.STALE.with(before.name());
        }
    }

    /** The definition that a party keeps, which may know more about the table's other fragments. */
    TableDefinition appliedTo(Optional<TableDefinition> own) {
        Placement placement = before.placement().updated(after);
        return before.with(own.map(table -> placement.updated(table.placement().fragments()))
                .orElse(placement));
    }
}
