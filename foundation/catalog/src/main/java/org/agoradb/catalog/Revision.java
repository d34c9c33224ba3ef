package org.agoradb.catalog;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.CatalogChange;
import org.agoradb.proto.Fencing;
import org.agoradb.storage.Records;
import org.agoradb.transactions.Amendment;

/** What one statement does to the catalog, ready to be sent to its parties. */
final class Revision {
    final List<Replacement> replacements;

    /** Of every schema that it names, new ones too. */
    final Map<String, SiteId> authorities;

    final List<String> createdSchemas;
    final List<String> droppedSchemas;

    /** Of the schemas that are created only in that they have a new authority. */
    final Map<String, SiteId> formerAuthorities;

    final Fencing fencing;

    Revision(
            List<Replacement> replacements,
            Map<String, SiteId> authorities,
            List<String> createdSchemas,
            List<String> droppedSchemas,
            Map<String, SiteId> formerAuthorities,
            Fencing fencing) {
        this.fencing = fencing;
        this.formerAuthorities = formerAuthorities;
        this.replacements = replacements;
        this.authorities = authorities;
        this.createdSchemas = createdSchemas;
        this.droppedSchemas = droppedSchemas;
    }

    static Revision in(Amendment amendment) {
        CatalogChange change = Records.parse(CatalogChange.parser(), amendment.change());
        return new Revision(
                change.getReplacementsList().stream().map(Replacement::decode).toList(),
                Maps.transformValues(change.getAuthoritiesMap(), SiteId::new),
                change.getCreatedSchemasList(),
                change.getDroppedSchemasList(),
                Maps.transformValues(change.getFormerAuthoritiesMap(), SiteId::new),
                change.getFencing());
    }

    Amendment amendment() {
        Set<List<String>> names = new HashSet<>();
        replacements.stream()
                .flatMap(Replacement::versions)
                .flatMap(version -> version.names().stream())
                .forEach(name -> names.add(List.of(name.schema(), name.name())));
        Stream.concat(createdSchemas.stream(), droppedSchemas.stream()).forEach(schema -> names.add(List.of(schema)));
        CatalogChange change = CatalogChange.newBuilder()
                .addAllReplacements(
                        replacements.stream().map(Replacement::encode).toList())
                .putAllAuthorities(Maps.transformValues(authorities, SiteId::name))
                .addAllCreatedSchemas(createdSchemas)
                .addAllDroppedSchemas(droppedSchemas)
                .putAllFormerAuthorities(Maps.transformValues(formerAuthorities, SiteId::name))
                .setFencing(fencing)
                .build();
        return new Amendment(
                replacements.stream().map(Replacement::id).collect(toSet()), Set.of(), names, change.toByteString());
    }

    /** The sites that must agree. A schema's name has no authority yet, so the {@code witnesses} are asked about it. */
    Set<SiteId> parties(Collection<SiteId> witnesses) {
        Set<SiteId> parties = new TreeSet<>(authorities.values());
        parties.addAll(formerAuthorities.values());
        // A takeover changes no definition, and so can do without the holders that are no witnesses.
        if (fencing.getTakeoversCount() == 0) {
            replacements.stream()
                    .flatMap(Replacement::versions)
                    .flatMap(Versioned::holders)
                    .forEach(parties::add);
        }
        if (!createdSchemas.isEmpty() || !droppedSchemas.isEmpty()) {
            parties.addAll(witnesses);
        }
        return parties;
    }

    boolean isAuthority(SiteId site, String schema) {
        return site.equals(authorities.get(schema));
    }

    /** Whether a site is a schema's authority until this commits. */
    boolean wasAuthority(SiteId site, String schema) {
        return site.equals((createdSchemas.contains(schema) ? formerAuthorities : authorities).get(schema));
    }

    boolean isParty(SiteId site, Versioned relation) {
        return isAuthority(site, relation.name().schema()) || relation.holders().anyMatch(site::equals);
    }
}
