package org.agoradb.catalog;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;

/** A party's verdict on a revision, from what it holds. The home checked the same against a cache. */
record RevisionCheck(Revision revision, SiteId self, Map<TableId, Versioned> held, Map<String, SiteId> authorities) {
    static void check(Revision revision, SiteId self, Map<TableId, Versioned> held, Map<String, SiteId> authorities) {
        RevisionCheck check = new RevisionCheck(revision, self, held, authorities);
        revision.authorities.keySet().forEach(check::checkAuthority);
        revision.replacements.forEach(replacement -> replacement.before().ifPresent(check::checkCurrent));
        check.checkNames();
    }

    private void checkAuthority(String schema) {
        boolean mine = self.equals(authorities.get(schema));
        boolean overlooked = revision.fencing.hasClaimants()
                && authorities.containsKey(schema)
                && !revision.fencing.getClaimants().getSitesList().contains(String.valueOf(authorities.get(schema)));
        if (overlooked || mine != revision.wasAuthority(self, schema)) {
            throw Problem.STALE.with(schema);
        }
    }

    private void checkCurrent(Versioned before) {
        Versioned current = held.get(before.id());
        boolean outdated = current == null
                || current.version() != before.version()
                || !before.placedAlsoBy(current).spec().equals(before.spec());
        boolean adopted = current == null && revision.fencing.getAdoption();
        if (outdated
                && ((!adopted && revision.wasAuthority(self, before.name().schema()))
                        || before.holders().anyMatch(self::equals))) {
            throw Problem.STALE.with(before.name());
        }
    }

    private void checkNames() {
        Set<TableId> replaced =
                revision.replacements.stream().map(Replacement::id).collect(toSet());
        Set<QualifiedName> taken = new HashSet<>();
        for (Versioned untouched :
                Maps.filterKeys(held, id -> !replaced.contains(id)).values()) {
            String schema = untouched.name().schema();
            boolean givenUp =
                    revision.droppedSchemas.contains(schema) || revision.formerAuthorities.containsKey(schema);
            if (givenUp && revision.wasAuthority(self, schema)) {
                throw Problem.STALE.with(schema);
            }
            taken.addAll(untouched.names());
        }
        revision.replacements.stream()
                .flatMap(replacement -> replacement.after().stream())
                .flatMap(after -> after.names().stream())
                .filter(name -> revision.wasAuthority(self, name.schema()) && taken.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw Problem.DUPLICATE_TABLE.with(name.name());
                });
    }
}
