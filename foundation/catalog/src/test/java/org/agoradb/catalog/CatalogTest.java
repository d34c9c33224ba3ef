package org.agoradb.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.agoradb.core.access.Access;
import org.agoradb.core.command.Definition;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.proto.ListingSpec;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Amendment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holdings on real storage at three sites, revised and listed without a network. */
class CatalogTest {
    private static final SiteId AUTHORITY = new SiteId("site1");
    private static final SiteId OWNER = new SiteId("site2");
    private static final SiteId OTHER = new SiteId("site3");
    private static final List<SiteId> ALL = List.of(AUTHORITY, OWNER, OTHER);
    private static final QualifiedName T = new QualifiedName("public", "t");

    private final Map<SiteId, Storage> storage = new HashMap<>();
    private final Map<SiteId, Holdings> holdings = new HashMap<>();
    private Directory directory = new Directory(Map.of(), Set.of(), Optional.empty(), 0);

    @BeforeEach
    void open(@TempDir Path folder) {
        for (SiteId site : ALL) {
            storage.put(site, Storage.open(folder.resolve(site.name())));
            reopen(site);
        }
        refresh(ALL);
    }

    @AfterEach
    void close() {
        storage.values().forEach(Storage::close);
    }

    @Test
    void anOwnerAnswersForItsTableWhileTheAuthorityIsDown() {
        TableDefinition table = create(T);
        directory = new Directory(Map.of(), Set.of(), Optional.empty(), 0);

        refresh(List.of(OWNER, OTHER));

        assertThat(directory.relation(T)).contains(table);
        assertThat(holdings.get(OTHER).register().relations()).isEmpty();
        assertThatThrownBy(() -> create(new QualifiedName("public", "u"))).hasMessageContaining("it is down");
    }

    @Test
    void whatASilentSiteOnceListedYieldsToAPartyThatAnswers() {
        TableDefinition old = create(T);
        refresh(ALL);
        apply(new Definition.Drop(List.of(old), List.of()));
        TableDefinition current = create(T);

        refresh(List.of(OWNER, OTHER));

        assertThat(directory.tables()).containsExactly(current);
    }

    @Test
    void theAuthorityRefusesANameThatAStaleCacheThoughtFree() {
        create(T);

        assertThatThrownBy(() -> create(T)).hasMessage("relation \"t\" already exists");
        assertThat(storage.get(OWNER).fragments().all()).hasSize(1);
    }

    @Test
    void aNewViewMakesADropThatDidNotKnowOfItStale() {
        TableDefinition table = create(T);
        refresh(ALL);
        ViewDefinition view = new ViewDefinition(
                TableId.random(),
                1,
                new QualifiedName("public", "v"),
                Constants.UNIT,
                Set.of(table.id()),
                Access.UNOWNED);
        apply(new Definition.PutView(Optional.empty(), view));

        assertThatThrownBy(() -> apply(new Definition.Drop(List.of(table), List.of())))
                .hasMessageContaining("\"public.t\" changed");
        refresh(ALL);
        assertThat(directory.dependents(table.id()))
                .extracting(ViewDefinition::id)
                .containsExactly(view.id());
    }

    @Test
    void aSchemaCannotBeDroppedFromUnderATableThatTheCacheMissed() {
        apply(new Definition.CreateSchema("s"));
        refresh(ALL);
        create(new QualifiedName("s", "t"));

        assertThatThrownBy(() -> apply(new Definition.Drop(List.of(), List.of("s"))))
                .hasMessageContaining("\"s\" changed");
    }

    @Test
    void aRestartDropsWhatWasStagedUnlessItIsInDoubt() {
        Amendment staged = Reviser.revise(new Definition.CreateTable(table(T), Optional.empty()), OTHER, directory)
                .amendment();
        holdings.get(OWNER).stage(staged);

        reopen(OWNER).recover(List.of(staged));
        assertThat(storage.get(OWNER).fragments().all()).hasSize(1);

        reopen(OWNER).recover(List.of());
        assertThat(storage.get(OWNER).fragments().all()).isEmpty();
    }

    @Test
    void aListingSpellsOutOnlyWhatTheCallerLacks() {
        TableDefinition table = create(T);
        refresh(ALL);

        ListingSpec again = Listing.describe(
                OWNER, holdings.get(OWNER), directory.listing(OWNER).request());

        assertThat(again.getEntriesOrThrow(table.id().toString()).hasRelation()).isFalse();
        assertThat(directory.listing(OWNER).updated(again)).isEqualTo(directory.listing(OWNER));
    }

    @Test
    void identityNumbersAreNotHandedOutAgainAfterARestart() {
        TableDefinition table = create(T);

        assertThat(holdings.get(OWNER).numbering().reserveIdentities(table.id(), 3))
                .isZero();
        assertThat(reopen(OWNER).numbering().reserveIdentities(table.id(), 1)).isEqualTo(3);
    }

    private Holdings reopen(SiteId site) {
        holdings.put(site, new Holdings(site, storage.get(site), site.equals(AUTHORITY)));
        return holdings.get(site);
    }

    private static TableDefinition table(QualifiedName name) {
        return new TableDefinition(
                TableId.random(),
                1,
                name,
                List.of(new ColumnDefinition(1, "n", SqlType.BIGINT, false)),
                List.of(),
                List.of(),
                Placement.at(OWNER),
                2);
    }

    private TableDefinition create(QualifiedName name) {
        TableDefinition table = table(name);
        apply(new Definition.CreateTable(table, Optional.empty()));
        return table;
    }

    private void apply(Definition definition) {
        Revision revision = Reviser.revise(definition, OTHER, directory);
        List<Holdings> parties =
                revision.parties(ALL).stream().map(holdings::get).toList();
        parties.forEach(party -> party.stage(revision.amendment()));
        parties.forEach(party -> party.commit(revision.amendment()));
    }

    private void refresh(List<SiteId> up) {
        Map<SiteId, Listing> listings = new TreeMap<>(directory.listings());
        for (SiteId site : up) {
            Listing known = directory.listing(site);
            listings.put(site, known.updated(Listing.describe(site, holdings.get(site), known.request())));
        }
        directory = new Directory(listings, Set.copyOf(up), Optional.of(directory), directory.version() + 1);
    }
}
