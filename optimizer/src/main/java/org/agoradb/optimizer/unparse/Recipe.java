package org.agoradb.optimizer.unparse;

import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.id.Words;
import org.agoradb.core.market.Durations;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Materialization;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.rewrite.Lists;

/** The statements that make everything in a catalog, each after those that it needs. */
public final class Recipe {
    /**
     * One statement.
     *
     * @param kind {@code schema}, {@code table}, {@code foreign table}, {@code index}, {@code view}, {@code materialized view}, {@code stream}, {@code continuous query}, {@code setting}, {@code role} or {@code grant}
     * @param sites the owners of a table's fragments, as its {@code AT} would list them
     * @param permitted the sites that a table is restricted to, if it is
     * @param fingerprint changes when the object is altered or made anew, but not with its rows, counter or placement
     */
    public record Step(
            String kind,
            QualifiedName name,
            String sql,
            List<SiteId> sites,
            Set<SiteId> permitted,
            String fingerprint) {
        /** One that places no rows. */
        public static Step plain(String kind, QualifiedName name, String sql) {
            return new Step(kind, name, sql, List.of(), Set.of(), Recipe.fingerprint(sql));
        }
    }

    private final Definitions definitions;
    private final Map<TableId, Relation> relations = new LinkedHashMap<>();
    private final Set<TableId> written = new HashSet<>();
    private final List<Step> steps = new ArrayList<>();

    private Recipe(Definitions definitions) {
        this.definitions = definitions;
    }

    /** {@code counters} tells how many identity numbers a table has handed out, if that can be learned. */
    public static List<Step> of(
            List<String> schemas, Definitions definitions, Function<TableDefinition, OptionalLong> counters) {
        Recipe recipe = new Recipe(definitions);
        schemas.forEach(recipe::addSchema);
        List<TableDefinition> tables = recipe.relations.values().stream()
                .filter(TableDefinition.class::isInstance)
                .map(TableDefinition.class::cast)
                .filter(table -> table.asView().isEmpty())
                .toList();
        tables.forEach(table -> table.foreign()
                .ifPresentOrElse(origin -> recipe.addImport(table, origin), () -> recipe.addTable(table, counters)));
        tables.forEach(recipe::addIndexes);
        recipe.relations.keySet().forEach(recipe::addView);
        recipe.relations.values().forEach(recipe::addContinuousQuery);
        return recipe.steps;
    }

    private void addSchema(String schema) {
        if (!schema.equals("public")) {
            add("schema", new QualifiedName(schema, schema), "CREATE SCHEMA " + Words.quoted(schema));
        }
        definitions.relations(schema).forEach(relation -> relations.put(Relations.id(relation), relation));
    }

    private void addTable(TableDefinition table, Function<TableDefinition, OptionalLong> counters) {
        TableText text = new TableText(table);
        boolean counts =
                table.columns().stream().anyMatch(column -> column.identity().isPresent());
        OptionalLong taken = counts ? counters.apply(table) : OptionalLong.of(0);
        // A backup, which compares two readings, must not keep one that lacks the count.
        String identity = table.id() + " " + Lists.map(table.columns(), ColumnDefinition::id)
                + (taken.isPresent() ? "" : " uncounted");
        steps.add(new Step(
                table.kind(),
                table.name(),
                text.create(taken.orElse(0)),
                Lists.map(table.placement().fragments(), Fragment::owner),
                new TreeSet<>(table.placement().permitted()),
                fingerprint(identity + text.unfragmented(0))));
    }

    private void addImport(TableDefinition table, Foreign origin) {
        add(
                "foreign table",
                table.name(),
                "IMPORT FOREIGN SCHEMA " + Words.quoted(origin.schema()) + " LIMIT TO ("
                        + Words.quoted(table.name().name()) + ") FROM SERVER " + Words.quoted(origin.source()) + " AT "
                        + Words.quoted(
                                table.placement().fragments().get(0).owner().name()) + " INTO "
                        + Words.quoted(table.name().schema()));
    }

    private void addIndexes(TableDefinition table) {
        for (IndexDefinition index : table.indexes()) {
            if (index.kind() != IndexDefinition.Kind.PRIMARY) {
                add(
                        "index",
                        new QualifiedName(table.name().schema(), index.name()),
                        new TableText(table).create(index));
            }
        }
    }

    private void addView(TableId id) {
        if (relations.get(id) instanceof ViewDefinition view && written.add(id)) {
            relations.keySet().stream().filter(view.dependencies()::contains).forEach(this::addView);
            String columns = view.plan().columns().stream()
                    .map(column -> Words.quoted(column.name()))
                    .collect(joining(", "));
            add(
                    "view",
                    view.name(),
                    "CREATE VIEW " + view.name().quoted() + " (" + columns + ") AS "
                            + QueryText.of(view.plan(), this::read));
        } else if (relations.get(id) instanceof TableDefinition table
                && table.materialization().isPresent()
                && written.add(id)) {
            addMaterializedView(table, table.materialization().get());
        }
    }

    private void addMaterializedView(TableDefinition table, Materialization view) {
        relations.keySet().stream().filter(view.dependencies()::contains).forEach(this::addView);
        String sql = "CREATE MATERIALIZED VIEW " + table.name().quoted()
                + table.columns().stream()
                        .map(column -> Words.quoted(column.name()))
                        .collect(joining(", ", " (", ")"))
                + view.refresh()
                        .map(period -> " REFRESH EVERY '" + Durations.format(period) + "'")
                        .orElse("")
                + " AS (" + QueryText.of(view.plan(), this::read) + ")";
        steps.add(new Step(
                "materialized view",
                table.name(),
                sql + new TableText(table).fragmentation(),
                Lists.map(table.placement().fragments(), Fragment::owner),
                new TreeSet<>(table.placement().permitted()),
                fingerprint(sql)));
        addIndexes(table);
    }

    /** It starts afresh, as its streams do. */
    private void addContinuousQuery(Relation relation) {
        if (relation instanceof TableDefinition table && table.standing().isPresent()) {
            Streaming.Standing query = table.standing().get();
            String name = "CONTINUOUS QUERY " + table.name().quoted();
            add(
                    "setting",
                    table.name(),
                    "SET schema = " + Spelled.quoted(query.wording().schema()));
            add(
                    table.kind(),
                    table.name(),
                    "CREATE " + name + " INTO "
                            + definitions
                                    .table(query.target())
                                    .orElseThrow(() -> Problem.NO_SUCH_TABLE.with(query.target()))
                                    .name()
                                    .quoted()
                            + query.budget()
                                    .map(most -> " BUDGET " + most.credits().toPlainString() + " PER HOUR")
                                    .orElse("")
                            + " AS " + query.wording().text());
            if (query.paused()) {
                add("setting", table.name(), "ALTER " + name + " PAUSE");
            }
        }
    }

    /** A system table has no id. */
    private Relation read(Scan scan) {
        return Optional.ofNullable(relations.get(scan.table()))
                .or(() -> definitions.relation(scan.name()).filter(SystemTable.class::isInstance))
                .orElseThrow(() -> Problem.NO_SUCH_TABLE.with(scan.name()));
    }

    private void add(String kind, QualifiedName name, String sql) {
        steps.add(Step.plain(kind, name, sql));
    }

    private static String fingerprint(String text) {
        return Hashing.farmHashFingerprint64().hashUnencodedChars(text).toString();
    }
}
