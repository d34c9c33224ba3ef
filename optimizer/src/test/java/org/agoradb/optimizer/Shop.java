package org.agoradb.optimizer;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.FragmentStatistics.ColumnStatistics;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;

/** A catalog made by the optimizer's own commands, with stated statistics, on three sites that do not exist. */
final class Shop implements Definitions {
    private static final List<SiteId> SITES = List.of(new SiteId("site1"), new SiteId("site2"), new SiteId("site3"));

    LinkQuality link = LinkQuality.NEAR;
    Instant now = Instant.EPOCH;

    private long version;

    private final Optimizer optimizer = new Optimizer();
    private final Map<QualifiedName, Relation> relations = new HashMap<>();
    private final Map<TableId, FragmentStatistics> statistics = new HashMap<>();

    Shop() {
        table("nation (id INT PRIMARY KEY, name TEXT) AT site1", 25, 25, 25);
        table(
                "customer (id INT PRIMARY KEY, nation INT, name TEXT) FRAGMENT BY HASH (id) INTO 3",
                3_000_000,
                3_000_000,
                25,
                3_000_000);
        table(
                "orders (id INT PRIMARY KEY, customer INT, total DECIMAL(12,2)) FRAGMENT BY HASH (id) INTO 3",
                30_000_000,
                30_000_000,
                3_000_000,
                100_000);
        table(
                "line (orders INT, part INT, quantity INT) FRAGMENT BY HASH (orders) INTO 3",
                90_000_000,
                30_000_000,
                1_000_000,
                50);
        table(
                "reading (day DATE, value INT) FRAGMENT BY RANGE (day) SPLIT AT ('2026-01-01', '2026-07-01')",
                3000,
                500,
                1000);
    }

    /** {@code distinct} has the number of values of each column; an integer's run from 1. */
    void table(String definition, long rows, long... distinct) {
        TableDefinition table = ((Definition.CreateTable) command("CREATE TABLE " + definition)).table();
        relations.put(table.name(), table);
        version++;
        long share = rows / table.placement().fragments().size();
        Map<Integer, ColumnStatistics> columns = new HashMap<>();
        for (int i = 0; i < distinct.length; i++) {
            ColumnDefinition column = table.columns().get(i);
            boolean counted = column.type().isInteger();
            columns.put(
                    column.id(),
                    new ColumnStatistics(
                            Math.min(share, distinct[i]), 0, 0, counted ? 1L : null, counted ? distinct[i] : null));
        }
        statistics.put(table.id(), new FragmentStatistics(share, 0, columns));
    }

    /** Says that so many of a table's rows have one value, and so many NULL, in the column at a position. */
    void skew(String table, int position, long commonest, long nulls) {
        TableDefinition skewed = (TableDefinition) relations.get(new QualifiedName("public", table));
        FragmentStatistics before = statistics.get(skewed.id());
        Map<Integer, ColumnStatistics> columns = new HashMap<>(before.columns());
        int fragments = skewed.placement().fragments().size();
        columns.compute(
                skewed.columns().get(position).id(),
                (id, even) -> new ColumnStatistics(
                        even.distinct(), nulls / fragments, commonest / fragments, even.min(), even.max()));
        statistics.put(skewed.id(), new FragmentStatistics(before.rows(), 0, columns));
        version++;
    }

    Command command(String sql, Object... parameters) {
        return optimizer.plan(sql, Arrays.asList(parameters), context());
    }

    Context context() {
        return new Context(
                this,
                fragment -> statistics.getOrDefault(fragment.table(), FragmentStatistics.EMPTY),
                SITES.get(0),
                SITES,
                link,
                "public",
                now,
                Optional.empty(),
                Currency.CURRENT);
    }

    Query query(String sql) {
        return (Query) command(sql);
    }

    List<Task> tasks(String sql) {
        return query(sql).pushed().tasks();
    }

    String explain(String sql) {
        return String.join("\n", optimizer.explain(query(sql)));
    }

    AgoraException refusal(String sql) {
        return catchThrowableOfType(AgoraException.class, () -> command(sql));
    }

    @Override
    public long version() {
        return version;
    }

    @Override
    public boolean hasSchema(String schema) {
        return schema.equals("public");
    }

    @Override
    public Optional<Relation> relation(QualifiedName name) {
        return Optional.ofNullable(relations.get(name));
    }

    @Override
    public Optional<TableDefinition> table(TableId id) {
        return relations.values().stream()
                .map(TableDefinition.class::cast)
                .filter(table -> table.id().equals(id))
                .findFirst();
    }

    @Override
    public List<Relation> relations(String schema) {
        return List.copyOf(relations.values());
    }

    @Override
    public List<ViewDefinition> dependents(TableId id) {
        return List.of();
    }
}
