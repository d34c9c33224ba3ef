package org.agoradb.security;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.access.Rights;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.CatalogChange;
import org.agoradb.proto.FragmentRef;
import org.agoradb.proto.ImportRequest;
import org.agoradb.proto.ListingSpec;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Plan;
import org.agoradb.proto.RelationSpec;
import org.agoradb.proto.StepSpec;
import org.agoradb.storage.Records;

/** Holds what is asked of this site against its own definitions, whatever the home site has checked. */
public final class Inspector {
    private final SiteId self;
    private final Holdings holdings;
    private final Supplier<Definitions> catalog;
    private final Roster roster;
    private final Supplier<Safeguards> safeguards;

    public Inspector(
            SiteId self,
            Holdings holdings,
            Supplier<Definitions> catalog,
            Roster roster,
            Supplier<Safeguards> safeguards) {
        this.self = self;
        this.holdings = holdings;
        this.catalog = catalog;
        this.roster = roster;
        this.safeguards = safeguards;
    }

    SiteId self() {
        return self;
    }

    /** The table of a scan. One that is not here yet may be bought on the way, and the catalog has it then. */
    Optional<TableDefinition> table(Plan.Scan scan) {
        TableId id = TableId.parse(scan.getTable());
        return holdings.table(id)
                .filter(table -> table.placement().fragments().stream()
                        .anyMatch(fragment -> fragment.holders().contains(self)))
                .or(() -> catalog.get().table(id));
    }

    /**
     * @param askers the home site and its contractors, which learn sizes from a bid and may be passed the rows
     * @param takers the sites that would be sent the rows, to work on
     */
    void checkScan(Origin origin, Plan.Scan scan, TableDefinition table, List<SiteId> askers, List<SiteId> takers) {
        orStale(table, scan.getVersion(), () -> {
            askers.forEach(site -> requireTrusted(table, site));
            takers.forEach(site -> requirePermitted(table, site));
            rights(origin.getRequester(), new SiteId(origin.getHome()))
                    .requireScan(
                            table,
                            scan.getColumnIdsList(),
                            scan.hasIndex() ? Optional.of(scan.getIndex()) : Optional.empty());
        });
    }

    /** For a site that would be sent some of a table's columns, or a stream's, on a user's behalf. */
    public void checkReading(TableDefinition table, Origin origin, List<Integer> columns, SiteId reader) {
        requirePermitted(table, reader);
        rights(origin.getRequester(), new SiteId(origin.getHome())).require(Privilege.SELECT, table, columns);
    }

    public void checkAppend(TableDefinition stream, Origin origin) {
        SiteId home = new SiteId(origin.getHome());
        requireTrusted(stream, home);
        rights(origin.getRequester(), home).requireAny(stream, Privilege.INSERT);
    }

    void checkImport(ImportRequest request) {
        rights(request.getRequester(), new SiteId(request.getHome())).requireSuperuser("import a foreign schema");
    }

    void checkStep(StepSpec step) {
        SiteId home = new SiteId(step.getTransaction().getHome());
        for (StepSpec.Edit edit : step.getEditsList()) {
            held(edit.getFragment())
                    .ifPresent(table -> orStale(table, edit.getTableVersion(), () -> {
                        requireTrusted(table, home);
                        checkEdit(edit, table, rights(step.getRequester(), home));
                    }));
        }
        if (step.hasAmendment()) {
            checkChange(
                    Records.parse(CatalogChange.parser(), step.getAmendment().getChange()), step.getRequester(), home);
        }
    }

    /** An update that moves a row to another fragment is a deletion here and an insertion there. */
    private static void checkEdit(StepSpec.Edit edit, TableDefinition table, Rights rights) {
        if (edit.getDeletionsCount() > 0) {
            rights.requireAny(table, Privilege.DELETE, Privilege.UPDATE);
        }
        if (edit.getInsertionsCount() > 0 || edit.getUnknownFields().hasField(StepSpec.Edit.INSERTIONS_FIELD_NUMBER)) {
            rights.requireAny(table, Privilege.INSERT, Privilege.UPDATE);
        }
    }

    private void checkChange(CatalogChange change, String requester, SiteId home) {
        if (change.hasRelocation()) {
            requireTrusted(change.getRelocation().getBefore().getId(), home);
            return;
        }
        Rights rights = rights(requester, home);
        if (change.getCreatedSchemasCount() + change.getDroppedSchemasCount() > 0) {
            rights.requireSuperuser("create, move or drop a schema");
        }
        Set<String> dropped = change.getReplacementsList().stream()
                .filter(replacement -> !replacement.hasAfter())
                .map(replacement -> replacement.getBefore().getId())
                .collect(Collectors.toSet());
        for (CatalogChange.Replacement replacement : change.getReplacementsList()) {
            if (!onlyBumps(replacement)) {
                Stream.of(
                                replacement.getBefore().getId(),
                                replacement.getAfter().getId())
                        .filter(id -> !id.isEmpty())
                        .forEach(id -> requireTrusted(id, home));
                checkReplacement(replacement, dropped, rights);
            }
        }
    }

    /** A new or changed view gives the tables that it reads new versions, and nothing else. */
    private static boolean onlyBumps(CatalogChange.Replacement replacement) {
        return replacement.getBefore().toBuilder()
                .clearVersion()
                .build()
                .equals(replacement.getAfter().toBuilder().clearVersion().build());
    }

    /** {@code before} can be believed, since a party refuses a change to anything but what it has. */
    private static void checkReplacement(CatalogChange.Replacement replacement, Set<String> dropped, Rights rights) {
        RelationSpec before = replacement.getBefore();
        RelationSpec after = replacement.getAfter();
        List<String> dependencies = (before.hasView()
                        ? before.getView()
                        : before.getTable().hasStanding()
                                ? before.getTable().getStanding().getQuery()
                                : before.getTable().getMaterialization().getQuery())
                .getDependenciesList();
        boolean cascades = !replacement.hasAfter() && !Collections.disjoint(dependencies, dropped);
        if (replacement.hasAfter()
                && !after.getTable().getForeign().equals(before.getTable().getForeign())) {
            rights.requireSuperuser("import a foreign table");
        }
        if (!replacement.hasBefore()) {
            rights.requireOnSchema(Privilege.CREATE, after.getSchema());
        } else if (!cascades) {
            rights.requireOwner(SchemaCodec.decode(before));
        }
        if (replacement.hasAfter() && !rights.actsAs(after.getAccess().getOwner())) {
            throw Problem.DENIED.with("\"" + rights.user() + "\" is not a member of \""
                    + after.getAccess().getOwner() + "\"");
        }
    }

    Optional<TableDefinition> held(FragmentRef fragment) {
        return holdings.table(TableId.parse(fragment.getTable()));
    }

    /** The site whose class it is goes by its config at once, before the table's definition has followed. */
    boolean trusts(TableDefinition table, SiteId site) {
        return table.trusts(site)
                && table.access()
                        .trust()
                        .filter(trust -> trust.site().equals(self))
                        .map(trust -> safeguards
                                .get()
                                .trustClasses()
                                .getOrDefault(trust.name(), Set.of(self))
                                .contains(site))
                        .orElse(true);
    }

    void requireTrusted(String tableId, SiteId site) {
        holdings.table(TableId.parse(tableId)).ifPresent(table -> requireTrusted(table, site));
    }

    private void requireTrusted(TableDefinition table, SiteId site) {
        if (!trusts(table, site)) {
            throw table.distrust(site);
        }
    }

    void requirePermitted(TableDefinition table, SiteId site) {
        requireTrusted(table, site);
        if (!table.placement().permits(site)) {
            throw Problem.RESTRICTED.with(
                    table.name().name(), new TreeSet<>(table.placement().permitted()), site);
        }
    }

    /** This site's listing, without the statistics that a site is not trusted with. */
    ListingSpec censored(ListingSpec listing, SiteId site) {
        ListingSpec.Builder censored = listing.toBuilder();
        listing.getEntriesMap().forEach((id, entry) -> {
            if (holdings.table(TableId.parse(id))
                    .filter(table -> !trusts(table, site))
                    .isPresent()) {
                censored.putEntries(id, entry.toBuilder().clearStatistics().build());
            }
        });
        return censored.build();
    }

    private Rights rights(String requester, SiteId home) {
        return roster.roll().rights(requester, home);
    }

    /** A request that was planned for another version is not refused for good. */
    private static void orStale(TableDefinition table, long planned, Runnable check) {
        try {
            check.run();
        } catch (AgoraException e) {
            throw table.version() == planned ? e : Problem.STALE.with(table.name());
        }
    }
}
