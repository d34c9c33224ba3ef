package org.agoradb.optimizer.plan;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.agoradb.core.command.Query;
import org.agoradb.core.command.RowSource;
import org.agoradb.core.error.Problem;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.optimizer.Appraiser;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.Currency;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.fragment.Fragmenter;
import org.agoradb.optimizer.fragment.Venues;
import org.agoradb.optimizer.order.JoinOrder;
import org.agoradb.optimizer.order.MarketOrder;
import org.agoradb.optimizer.rewrite.Decorrelate;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.InlineDefinitions;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.NarrowScans;
import org.agoradb.optimizer.rewrite.PruneColumns;
import org.agoradb.optimizer.rewrite.PushFilters;
import org.agoradb.optimizer.rewrite.ReduceAggregates;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.rewrite.SupplyArguments;
import org.agoradb.optimizer.syntax.Limit;
import org.jspecify.annotations.Nullable;

/** Plans the queries of one statement. */
public final class Planner {
    /** With this many scans and so few rows in them all, shipping the rows is quicker than a stride for each join. */
    private static final int MANY_SCANS = 6;

    private static final int FEW_ROWS = 5000;

    /** A round that chooses the order of joins holds about this many scans, in all its plans together. */
    private static final int SCANS_PER_ROUND = 400;

    private final Definitions definitions;
    private final Estimator estimator;
    private final Folding folding;
    private final Ids ids;

    private final Optional<Appraiser> market;

    private final StandIns standIns;
    private final Venues venues;
    private final LinkQuality link;

    public Planner(Context context, Binding binding, Folding folding, Currency currency) {
        this(context, binding, folding, currency, new Estimator(context.statistics()));
    }

    Planner(Context context, Binding binding, Folding folding, Currency currency, Estimator estimator) {
        this.definitions = context.definitions();
        this.market = context.market();
        this.link = context.link();
        this.folding = folding;
        this.ids = binding.ids();
        this.venues = new Venues(
                definitions,
                currency,
                Set.of(),
                () -> binding.readsSystemTable() ? context.statistics().audience() : Optional.empty());
        this.estimator = estimator;
        standIns = new StandIns(binding, estimator);
    }

    /** {@code columns} is what the caller says of the plan's results. */
    public Query query(Operator bound, List<Column> columns) {
        Operator simple = simplified(bound);
        return arranged(simple, narrowed(simple), columns);
    }

    Operator simplified(Operator bound) {
        Limit.PLAN_DEPTH.check(Depth.of(bound));
        return InlineDefinitions.apply(folding.simplify(bound));
    }

    /** With each condition as near to its rows as it can go, and no fragment read in vain. */
    Operator narrowed(Operator simple) {
        return NarrowScans.apply(PushFilters.apply(Decorrelate.apply(simple, ids)), definitions, estimator);
    }

    /** The rest of planning: what depends on how many rows there are, and where. */
    Query arranged(Operator simple, Operator narrowed, List<Column> columns) {
        Operator plan = improved(narrowed, simple.columns());
        StridedPlan pushed = pushed(plan, venues, 1);
        Supplier<Optional<StridedPlan>> gathered = Suppliers.memoize(() -> gathered(plan, pushed));
        return new Query(
                columns,
                pushed,
                gathered,
                Suppliers.memoize(() -> viaView(simple, gathered.get().orElse(pushed))),
                missing -> without(missing, simple, narrowed, columns),
                Unions.of(simple, definitions));
    }

    /** A view would stand in for the fragments that are left out too. */
    Query without(Set<FragmentId> missing, Operator simple, Operator narrowed, List<Column> columns) {
        Query rest = arranged(simple, NarrowScans.without(narrowed, missing), columns);
        return new Query(columns, rest.pushed(), rest.gathered(), Optional::empty, rest.without(), rest.unions());
    }

    public Query query(Operator bound) {
        return query(bound, bound.columns());
    }

    /** Rows that need no site to compute them are computed here. */
    public RowSource source(Operator bound) {
        return constants(bound)
                .<RowSource>map(constants -> new RowSource.Known(constants.rows()))
                .orElseGet(() -> query(bound));
    }

    /** The same, for rows that are to be stored in a table. */
    public RowSource source(Operator bound, TableDefinition target) {
        requireStorable(bound, target);
        return source(bound);
    }

    /** A table's holders must be sites that the rows may reach. */
    public void requireStorable(Operator bound, TableDefinition target) {
        for (Scan scan : bound.all(Scan.class)) {
            Placement source = definitions.table(scan.table()).orElseThrow().placement();
            target.placement().fragments().stream()
                    .flatMap(fragment -> fragment.holders().stream())
                    .filter(site -> !source.permits(site))
                    .findFirst()
                    .ifPresent(site -> {
                        throw Problem.RESTRICTED.with(scan.name().name(), new TreeSet<>(source.permitted()), site);
                    });
        }
    }

    /** A view's plan as the catalog keeps it: naming only the columns that it needs, so that others can be dropped. */
    public static Operator stored(Operator bound) {
        Limit.PLAN_DEPTH.check(Depth.of(bound));
        return PruneColumns.apply(bound, bound.columns());
    }

    private Operator improved(Operator narrowed, List<Column> results) {
        Operator supplied =
                new SupplyArguments(definitions, ids).apply(ReduceAggregates.apply(narrowed, estimator, ids));
        return PruneColumns.apply(ordered(supplied, results), results);
    }

    /** It reads no lagging copy, whose older snapshot might not have the view's rows yet. */
    Optional<StridedPlan> viaView(Operator simple, StridedPlan before) {
        return venues.currency() != Currency.DATED
                ? Optional.empty()
                : standIns.best(simple)
                        .map(found -> pushed(
                                improved(narrowed(found.plan()), simple.columns()),
                                venues.standingIn(found.view()),
                                after(before)));
    }

    private static int after(StridedPlan plan) {
        return plan.last().id().number() + 1;
    }

    private Operator ordered(Operator plan, List<Column> results) {
        int scans = plan.all(Scan.class).size();
        if (market.isEmpty() || scans == 0) {
            return JoinOrder.apply(plan, estimator, definitions);
        }
        return MarketOrder.apply(plan, estimator, definitions, SCANS_PER_ROUND / scans, rivals -> {
            List<StridedPlan> cut = new ArrayList<>();
            for (Operator rival : rivals) {
                cut.add(pushed(
                        PruneColumns.apply(rival, results),
                        venues,
                        cut.isEmpty() ? 1 : after(cut.get(cut.size() - 1))));
            }
            return market.get().merits(cut);
        });
    }

    private StridedPlan pushed(Operator plan, Venues where, int firstTask) {
        List<Scan> scans = plan.all(Scan.class);
        boolean manyAndSmall = scans.size() >= MANY_SCANS
                && scans.stream().mapToDouble(estimator::rows).sum() < FEW_ROWS;
        return new Fragmenter(
                        where, estimator, link, ids, manyAndSmall ? Fragmenter.Style.GATHERED : Fragmenter.Style.PUSHED)
                .cut(plan, firstTask);
    }

    private Optional<StridedPlan> gathered(Operator plan, StridedPlan pushed) {
        boolean differs = pushed.tasks().stream()
                .anyMatch(task -> task.holder().isPresent()
                        && (task.work() != Task.Work.SCAN
                                || !task.inputs().isEmpty()
                                || !task.routines().isEmpty()
                                || leavesOutACopy(task)
                                || !task.permits(task.holder().get())));
        return differs
                ? Optional.of(new Fragmenter(venues, estimator, link, ids, Fragmenter.Style.GATHERED)
                        .cut(plan, after(pushed)))
                : Optional.empty();
    }

    private boolean leavesOutACopy(Task task) {
        return task.scans().stream()
                .anyMatch(scan -> definitions.table(scan.table()).orElseThrow().placement().fragments().stream()
                        .anyMatch(fragment -> scan.fragments().contains(fragment.number())
                                && !task.holders().containsAll(venues.holders(fragment))));
    }

    /** The plan's rows, if it only projects constants by functions that Java evaluates. */
    public Optional<Constants> constants(Operator plan) {
        if (plan instanceof Project project) {
            return constants(project.input()).flatMap(input -> projected(project, input));
        }
        return plan instanceof Constants constants ? Optional.of(constants) : Optional.empty();
    }

    private Optional<Constants> projected(Project project, Constants input) {
        List<Integer> positions = Lists.map(project.values(), input.columns()::indexOf);
        List<List<@Nullable Object>> rows = new ArrayList<>(input.rows().size());
        for (List<@Nullable Object> row : input.rows()) {
            List<@Nullable Object> values = new ArrayList<>(positions.size());
            for (int position : positions) {
                Optional<Literal> value = position >= 0
                        ? Optional.empty()
                        : evaluated(project.values().get(values.size()), input.columns(), row);
                if (position < 0 && value.isEmpty()) {
                    return Optional.empty();
                }
                values.add(position >= 0 ? row.get(position) : value.get().value());
            }
            rows.add(values);
        }
        return Optional.of(new Constants(project.columns(), rows));
    }

    private Optional<Literal> evaluated(Expression expression, List<Column> columns, List<@Nullable Object> row) {
        if (!expression.isPure()) {
            return Optional.empty();
        }
        Map<Column, Literal> values = Reads.of(expression).stream()
                .collect(toMap(
                        column -> column, column -> new Literal(column.type(), row.get(columns.indexOf(column)))));
        return Folding.constant(folding.simplify(Rewriting.substitute(expression, values)));
    }
}
