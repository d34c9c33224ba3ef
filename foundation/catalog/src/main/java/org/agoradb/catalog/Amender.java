package org.agoradb.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.RelocationSpec;
import org.agoradb.proto.Value;
import org.agoradb.storage.Fragments;
import org.agoradb.transactions.Amendment;
import org.agoradb.transactions.Tables;

/** Carries out revisions and relocations at one site, as {@link Tables} describes. */
record Amender(SiteId self, Holdings holdings, Fragments fragments, Arrivals arrivals) {
    void stage(Amendment amendment) {
        Relocation.in(amendment).ifPresentOrElse(this::stage, () -> stage(Revision.in(amendment)));
    }

    private void stage(RelocationSpec spec) {
        Relocation relocation = Relocation.decode(spec);
        arrivals.pledge(relocation.before().id());
        relocation.check(self, holdings.table(relocation.before().id()));
        if (spec.hasFence()) {
            relocation
                    .arrivalsAt(self)
                    .forEach(arrival -> arrivals.requireComplete(arrival, new Timestamp(spec.getFence())));
        }
    }

    private void stage(Revision revision) {
        holdings.register().takeovers().check(revision);
        RevisionCheck.check(
                revision,
                self,
                Maps.uniqueIndex(List.copyOf(holdings.register().relations()), Versioned::id),
                // Its word on a schema is void while it has yet to hear of a takeover.
                Map.copyOf(Maps.filterKeys(
                        holdings.register().authorities(),
                        schema -> holdings.register().takeovers().term(schema)
                                >= revision.fencing.getTermsOrDefault(schema, 0))));
        for (Replacement replacement : revision.replacements) {
            replacement.after().flatMap(Versioned::table).ifPresent(table -> provide(table, replacement.fills()));
        }
    }

    private void provide(TableDefinition table, Map<Integer, Value> fills) {
        for (Fragment fragment : table.placement().fragments()) {
            FragmentId id = new FragmentId(table.id(), fragment.number());
            if (fragment.lagsAt(self)) {
                fragments.provideUnchecked(id, table, fills);
            } else if (fragment.holders().contains(self)) {
                fragments.provide(id, table, fills);
            }
        }
    }

    void commit(Amendment amendment) {
        Relocation.in(amendment).map(Relocation::decode).ifPresentOrElse(this::commit, () -> {
            commit(Revision.in(amendment));
            conform(amendment.tables()::contains);
        });
    }

    private void commit(Relocation relocation) {
        TableId id = relocation.before().id();
        holdings.receipts().add(relocation);
        holdings.register().record(id, Optional.of(Versioned.of(relocation.appliedTo(holdings.table(id)))));
        for (Fragment made : relocation.made()) {
            if (made.currentHolders().contains(self)) {
                fragments.rewind(new FragmentId(id, made.number()));
                holdings.copies().forget(new FragmentId(id, made.number()));
            }
        }
        arrivals.settled(id);
    }

    private void commit(Revision revision) {
        for (String schema : revision.createdSchemas) {
            if (revision.isAuthority(self, schema)) {
                // Whatever an authority lists exists, so it can keep no pointer to a table that is gone.
                holdings.register()
                        .forgetPointers(relation -> relation.name().schema().equals(schema));
            }
            SiteId authority = requireNonNull(revision.authorities.get(schema));
            if (revision.fencing.containsTakeovers(schema)) {
                holdings.register()
                        .takeovers()
                        .accept(schema, revision.fencing.getTakeoversOrThrow(schema), Optional.of(authority));
            } else if (holdings.register().takeovers().term(schema) == revision.fencing.getTermsOrDefault(schema, 0)) {
                holdings.register().recordAuthority(schema, authority);
            }
        }
        for (Replacement replacement : revision.replacements) {
            holdings.register()
                    .record(
                            replacement.id(),
                            replacement
                                    .after()
                                    .filter(after -> revision.isParty(self, after)
                                            || holdings.register().knows(after.id())));
        }
        for (String schema : revision.droppedSchemas) {
            holdings.register().forgetAuthority(schema);
            holdings.register()
                    .forgetPointers(relation -> relation.name().schema().equals(schema));
        }
    }

    void abort(Amendment amendment) {
        if (amendment.fragments().isEmpty()) {
            conform(amendment.tables()::contains);
        } else {
            amendment.tables().forEach(arrivals::settled);
        }
    }

    void recover(List<Amendment> inDoubt) {
        inDoubt.forEach(amendment -> amendment.fragments().forEach(fragment -> arrivals.pledge(fragment.table())));
        conform(id -> inDoubt.stream().noneMatch(amendment -> amendment.tables().contains(id)));
    }

    /** Leaves of some tables' fragments only what their committed definitions call for. */
    private void conform(Predicate<TableId> tables) {
        for (FragmentId fragment : fragments.all()) {
            if (tables.test(fragment.table())) {
                holdings.table(fragment.table())
                        .filter(table -> holdings.held(fragment).isPresent())
                        .ifPresentOrElse(table -> fragments.trim(fragment, table), () -> arrivals.discard(fragment));
            }
        }
    }
}
