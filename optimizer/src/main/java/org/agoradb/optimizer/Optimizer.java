package org.agoradb.optimizer;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Query;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.optimizer.explain.PlanText;
import org.agoradb.optimizer.syntax.Limit;
import org.jspecify.annotations.Nullable;

/** The optimizer's front door. Any number of threads may share it, but only for one catalog. */
public final class Optimizer {
    private final PlanCache cache = new PlanCache();

    public Command plan(String sql, List<? extends @Nullable Object> parameters, Context context) {
        return withinLimits(() -> cache.plan(sql, parameters, context));
    }

    /** All of a batch as one change, if the statement is a plain {@code INSERT} of {@code VALUES}. */
    public Optional<Command> planBatch(
            String sql, List<? extends List<? extends @Nullable Object>> batch, Context context) {
        return withinLimits(() -> new Compilation(context, List.of()).batch(cache.parse(sql), batch));
    }

    /** A write that also returns some columns or, with none named, its keys. Empty if the statement is to run as it is. */
    public Optional<Command> planReturning(
            String sql, List<? extends @Nullable Object> parameters, List<String> columns, Context context) {
        return withinLimits(() -> new Compilation(context, parameters).returning(cache.parse(sql), columns));
    }

    public Signature describe(String sql, Context context) {
        return withinLimits(() -> Signature.of(cache.parse(sql), cache.parameterCount(sql), context));
    }

    public int parameterCount(String sql) {
        return cache.parameterCount(sql);
    }

    public List<String> explain(Query query) {
        return PlanText.of(query.pushed());
    }

    public String describe(Task task) {
        return task.id() + " " + PlanText.of(task);
    }

    /** Loads the grammar and the planner, which would otherwise delay the first statement by a second. */
    public void warmUp() {
        SiteId site = new SiteId("self");
        plan(
                "SELECT a, avg(b) FROM (VALUES (1, 2.5)) x (a, b) JOIN generate_series(1, 2) n ON a = n WHERE a IN (SELECT 1 UNION SELECT 2) GROUP BY a ORDER BY 2",
                List.of(),
                new Context(
                        new NoDefinitions(),
                        fragment -> FragmentStatistics.EMPTY,
                        site,
                        List.of(site),
                        LinkQuality.NEAR,
                        "public",
                        Instant.EPOCH,
                        Optional.empty(),
                        Currency.CURRENT));
    }

    /** The stated limits come first. Some ways of nesting multiply them, and end here. */
    private static <T> T withinLimits(Supplier<T> planning) {
        try {
            return planning.get();
        } catch (StackOverflowError e) {
            throw Limit.NESTING.exceeded();
        }
    }

    private static final class NoDefinitions implements Definitions {
        @Override
        public long version() {
            return -1;
        }

        @Override
        public boolean hasSchema(String schema) {
            return false;
        }

        @Override
        public Optional<Relation> relation(QualifiedName name) {
            return Optional.empty();
        }

        @Override
        public Optional<TableDefinition> table(TableId id) {
            return Optional.empty();
        }

        @Override
        public List<Relation> relations(String schema) {
            return List.of();
        }

        @Override
        public List<ViewDefinition> dependents(TableId id) {
            return List.of();
        }
    }
}
