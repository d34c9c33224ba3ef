package org.agoradb.catalog;

import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Work;

/** Works out who must commit what for a definition statement to take effect. */
record Revisions(SiteId self, DirectoryCache cache, Locator locator, Transactions transactions) {
    Map<SiteId, Work> work(Definition definition) {
        Set<SiteId> witnesses = witnesses(definition);
        Directory directory = cache.directory();
        if (definition instanceof Definition.TakeSchema take) {
            return take(take.name(), witnesses, directory);
        }
        return work(checked(Reviser.revise(definition, self, directory)), witnesses);
    }

    /** An authority that answers hands over instead, so that nothing is lost. */
    private Map<SiteId, Work> take(String schema, Set<SiteId> witnesses, Directory directory) {
        SiteId authority = directory.authorities().get(schema);
        if (!directory.hasSchema(schema)) {
            throw Problem.NO_SUCH_SCHEMA.with(schema);
        } else if (self.equals(authority)) {
            return Map.of();
        } else if (authority != null && witnesses.contains(authority)) {
            return work(checked(Reviser.revise(new Definition.MoveSchema(schema, self), self, directory)), witnesses);
        }
        // Of two takeovers on either side of a partition, the later is thus the one that stands.
        long term = Math.max(
                directory.term(schema) + 1, transactions.after(Timestamp.ORIGIN).micros());
        return work(Reviser.takeover(schema, term, self, directory), witnesses);
    }

    private static Map<SiteId, Work> work(Revision revision, Set<SiteId> witnesses) {
        Work work = Work.amending(revision.amendment());
        return new TreeMap<>(Maps.asMap(revision.parties(witnesses), party -> work));
    }

    /** The sites that have just answered about the schemas that are to be made, moved or dropped. */
    private Set<SiteId> witnesses(Definition definition) {
        List<String> schemas = schemas(definition);
        if (schemas.isEmpty() || locator.isSmall()) {
            return cache.directory().answered();
        }
        Set<SiteId> answered = cache.refresh(
                schemas.stream()
                        .flatMap(schema -> Stream.of(Topic.authority(schema), Topic.schema(schema)))
                        .collect(Collectors.toSet()),
                List.of());
        if (Collections.disjoint(answered, locator.witnesses())) {
            throw Problem.UNREACHABLE.with("in the backbone", "none is up, and they keep the names of schemas");
        }
        return answered;
    }

    private static List<String> schemas(Definition definition) {
        if (definition instanceof Definition.CreateSchema create) {
            return List.of(create.name());
        } else if (definition instanceof Definition.MoveSchema move) {
            return List.of(move.name());
        } else if (definition instanceof Definition.TakeSchema take) {
            return List.of(take.name());
        }
        return definition instanceof Definition.Drop drop ? drop.schemas() : List.of();
    }

    /** The commit would fail anyway, but would not name the way out. */
    private Revision checked(Revision revision) {
        revision.authorities.forEach((schema, authority) -> {
            SiteId needed = revision.formerAuthorities.getOrDefault(schema, authority);
            if (!locator.isUp(needed)) {
                throw WayOut.lostAuthority(needed, schema);
            }
        });
        revision.replacements.stream()
                .flatMap(replacement -> replacement.before().flatMap(Versioned::table).stream())
                .forEach(this::requireCopiesUp);
        return revision;
    }

    private void requireCopiesUp(TableDefinition table) {
        for (Fragment fragment : table.placement().fragments()) {
            for (SiteId holder : fragment.holders()) {
                if (!fragment.copies().isEmpty() && !locator.isUp(holder)) {
                    throw WayOut.added(
                            Problem.UNREACHABLE.with(holder, "it is down"), WayOut.without(holder, table, fragment));
                }
            }
        }
    }
}
