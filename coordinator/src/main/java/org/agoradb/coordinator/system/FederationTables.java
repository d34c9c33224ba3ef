package org.agoradb.coordinator.system;

import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Holding;
import org.agoradb.core.command.Publisher;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Durations;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;
import org.agoradb.optimizer.unparse.Recipe;
import org.agoradb.security.Roster;
import org.agoradb.transactions.Oversight;
import org.jspecify.annotations.Nullable;

/** The tables that show what the sites hold and what is open at them. */
public final class FederationTables {
    private FederationTables() {}

    public static SystemTable fragments(Catalog catalog) {
        return new Columns<Holding>()
                .text("table_schema", held -> held.table().name().schema())
                .text("table_name", held -> held.table().name().name())
                .add("fragment_id", SqlType.INTEGER, held ->
                        (long) held.fragment().number())
                .text("site", Holding::site)
                .text("role", held -> held.site().equals(held.fragment().owner()) ? "owner" : "copy")
                .add("row_count", SqlType.BIGINT, held -> held.size().rows())
                .add("bytes", SqlType.BIGINT, held -> held.size().bytes())
                .add("fresh_as_of", SqlType.TIMESTAMPTZ, FederationTables::freshAsOf)
                .text(
                        "refresh_every",
                        held -> held.fragment()
                                .copyAt(held.site())
                                .flatMap(Copy::refresh)
                                .map(Durations::format)
                                .orElse(""))
                .text("lower_bound", held -> bound(held.fragment().lower()))
                .text("upper_bound", held -> bound(held.fragment().upper()))
                .table("fragments", catalog::holdings);
    }

    /** A holder that takes part in every commit is fresh as of now, if it answers. */
    private static @Nullable Instant freshAsOf(Holding held) {
        if (held.fragment().lagsAt(held.site())) {
            return held.completeTo().equals(Timestamp.ORIGIN)
                    ? null
                    : Micros.toInstant(held.completeTo().micros());
        }
        return held.answered() ? Instant.now().truncatedTo(ChronoUnit.MICROS) : null;
    }

    private static String bound(@Nullable Object key) {
        return key == null ? "" : ValueText.format(key);
    }

    public static SystemTable schemas(Catalog catalog) {
        return new Columns<Map.Entry<String, SiteId>>()
                .text("schema_name", Map.Entry::getKey)
                .text("authority", Map.Entry::getValue)
                .table("schemas", () -> catalog.authorities().entrySet());
    }

    public static SystemTable transactions(Oversight oversight) {
        return new Columns<Oversight.Unsettled>()
                .text("transaction", Oversight.Unsettled::transaction)
                .text("home", part -> part.transaction().home())
                .text("site", Oversight.Unsettled::site)
                .text("state", part -> part.preparedAt().isPresent() ? "prepared" : "open")
                .add(
                        "prepared_at",
                        SqlType.TIMESTAMPTZ,
                        part -> part.preparedAt()
                                .map(at -> Micros.toInstant(at.micros()))
                                .orElse(null))
                .table("transactions", oversight::list);
    }

    /** {@code system} are all the system tables, which views may read. */
    public static SystemTable definitions(
            Catalog catalog, Roster roster, Publisher publisher, List<SystemTable> system) {
        return new Columns<Map.Entry<Long, Recipe.Step>>()
                .add("step", SqlType.BIGINT, Map.Entry::getKey)
                .text("kind", step -> step.getValue().kind())
                .text("schema_name", step -> step.getValue().name().schema())
                .text("name", step -> step.getValue().name().name())
                .text("sql", step -> step.getValue().sql())
                .text("sites", step -> Joiner.on(", ").join(step.getValue().sites()))
                .text(
                        "restricted_to",
                        step -> Joiner.on(", ").join(step.getValue().permitted()))
                .text("fingerprint", step -> step.getValue().fingerprint())
                .table(
                        "definitions",
                        () -> Streams.mapWithIndex(
                                        Stream.concat(
                                                FunctionTables.added(recipe(catalog, system), catalog, publisher)
                                                        .stream(),
                                                AccessTables.recipe(roster.roll(), catalog).stream()),
                                        (step, index) -> Map.entry(index + 1, step))
                                .toList());
    }

    private static List<Recipe.Step> recipe(Catalog catalog, List<SystemTable> system) {
        catalog.survey();
        return catalog.resolve(unused -> Recipe.of(
                catalog.schemas(),
                new SystemSchema(
                        catalog.definitions(), system, catalog.definitions().rights(), Map.of()),
                catalog.reservations()::identitiesTaken));
    }
}
