package org.agoradb.coordinator.system;

import org.agoradb.yellowpages.Advertisement;
import org.agoradb.catalog.Catalog;
import java.time.temporal.ChronoUnit;
import java.time.Instant;
import com.google.common.base.Joiner;
import java.util.List;
import java.util.Map;
import org.agoradb.yellowpages.Member;
import org.agoradb.core.type.Micros;
import org.agoradb.transactions.Oversight;
import org.agoradb.optimizer.unparse.Recipe;
import org.agoradb.core.type.SqlType;
import com.google.common.collect.Streams;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.yellowpages.YellowPages;
import static java.util.Comparator.comparing;

/** The tables that show the sites, what they hold and what is open at them. */
public final class FederationTables {
    private FederationTables() {}

    public static SystemTable sites(YellowPages yellowPages) {
        return new Columns<Member>()
                .text("site", Member::site)
                .text("address", Member::address)
                .text("state", member -> member.up() ? "up" : "down")
                .add("load", SqlType.DOUBLE, Member::load)
                .table("sites", yellowPages.directory()::members);
    }

    /** An owner is never behind, so it is fresh as of now. */
    public static SystemTable fragments(YellowPages yellowPages) {
        return new Columns<Advertisement>()
                .text("table_schema", held -> held.table().schema())
                .text("table_name", held -> held.table().name())
                .add("fragment_id", SqlType.INTEGER, held -> (long) held.fragment())
                .text("site", Advertisement::site)
                .text("role", held -> "owner")
                .add("row_count", SqlType.BIGINT, Advertisement::rows)
                .add("bytes", SqlType.BIGINT, Advertisement::bytes)
                .add("fresh_as_of", SqlType.TIMESTAMPTZ, held -> Instant.now().truncatedTo(ChronoUnit.MICROS))
                .table("fragments", () -> yellowPages.browse().stream()
                        .sorted(comparing((Advertisement held) -> held.table().toString())
                                .thenComparing(Advertisement::fragment))
                        .toList());
    }

    public static SystemTable transactions(Oversight oversight) {
        return new Columns<Oversight.Unsettled>()
                .text("transaction", Oversight.Unsettled::transaction)
                .text("home", part -> part.transaction().home())
                .text("site", Oversight.Unsettled::site)
                .text("state", part -> part.preparedAt().isPresent() ? "prepared" : "open")
                .add("prepared_at", SqlType.TIMESTAMPTZ, part -> part.preparedAt()
                        .map(at -> Micros.toInstant(at.micros()))
                        .orElse(null))
                .table("transactions", oversight::list);
    }

    /** {@code system} are all the system tables, which views may read. */
    public static SystemTable definitions(Catalog catalog, List<SystemTable> system) {
        return new Columns<Map.Entry<Long, Recipe.Step>>()
                .add("step", SqlType.BIGINT, Map.Entry::getKey)
                .text("kind", step -> step.getValue().kind())
                .text("schema_name", step -> step.getValue().name().schema())
                .text("name", step -> step.getValue().name().name())
                .text("sql", step -> step.getValue().sql())
                .text("sites", step -> Joiner.on(", ").join(step.getValue().sites()))
                .text("fingerprint", step -> step.getValue().fingerprint())
                .table("definitions", () -> Streams.mapWithIndex(
                                recipe(catalog, system).stream(), (step, index) -> Map.entry(index + 1, step))
                        .toList());
    }

    private static List<Recipe.Step> recipe(Catalog catalog, List<SystemTable> system) {
        catalog.refresh();
        return catalog.resolve(definitions ->
                Recipe.of(catalog.schemas(), new SystemSchema(definitions, system), table -> catalog.reserve(table, 0)));
    }
}
