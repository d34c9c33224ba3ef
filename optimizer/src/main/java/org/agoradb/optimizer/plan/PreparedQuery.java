package org.agoradb.optimizer.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.Problem;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.Currency;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.NarrowScans;
import org.agoradb.optimizer.rewrite.Rewriting;

/**
 * A query that is planned as far as it can be without its parameters and its time. Those decide only which fragments
 * its scans read and about how many rows they give, so the rest is planned once for each such outcome.
 */
public final class PreparedQuery {
    /** Row counts within this power of two share a plan. */
    private static final int SIZE_STEP = 3;

    /** The plans of one query for one outcome. */
    public record Variant(PreparedQuery query, List<Reach> reaches) {}

    /** What a scan comes to under its filter. */
    record Reach(List<Integer> fragments, int size) {}

    private final Context context;
    private final Binding binding;
    private final Currency currency;
    private final List<Column> columns;
    private final Operator simple;
    private final Operator narrowed;
    private final boolean open;
    private final List<Filter> openScans;

    /** {@code columns} is what the caller says of the plan's results.  */
    public PreparedQuery(Context context, Binding binding, Currency currency, Operator bound, List<Column> columns) {
        this.context = context;
        this.currency = currency;
        this.columns = columns;
        Planner planner = planner(binding);
        simple = planner.simplified(bound);
        if (couldLoseASubquery(simple)) {
            throw Problem.NOT_SUPPORTED.with("leaving open what decides whether a subquery runs");
        }
        narrowed = planner.narrowed(simple);
        this.binding = binding.fork();
        open = Occasion.isOpen(simple);
        openScans = narrowed.all(Filter.class).stream()
                .filter(filter -> filter.input() instanceof Scan && Occasion.isOpen(filter.condition()))
                .toList();
    }

    /** Filling in would fold the subquery away, and leave its tasks running. */
    private static boolean couldLoseASubquery(Operator plan) {
        List<Expression> parts = plan.all(Operator.class).stream()
                .flatMap(operator -> operator.expressions().stream())
                .flatMap(expression -> Conditions.conjuncts(expression).stream())
                .toList();
        Predicate<Expression> queries = part -> part.contains(Subquery.class::isInstance);
        return parts.stream().anyMatch(queries)
                && parts.stream()
                        .filter(Occasion::isOpen)
                        .anyMatch(part -> queries.test(part) || part.contains(PreparedQuery::isDecidedOnceFilled));
    }

    private static boolean isDecidedOnceFilled(Expression part) {
        return part.type().is(SqlType.Kind.BOOLEAN)
                && Occasion.isOpen(part)
                && Reads.of(part).isEmpty();
    }

    public Query on(Occasion occasion, Cache<Variant, Query> variants) {
        Estimator estimator = new Estimator(context.statistics());
        Variant variant =
                new Variant(this, Lists.map(openScans, filter -> reach((Filter) occasion.fill(filter), estimator)));
        Query plans = variants.getIfPresent(variant);
        if (plans == null) {
            plans = planner(occasion).arranged(simple, reached(variant), columns);
            variants.put(variant, plans);
        }
        Query run = open ? filled(plans, occasion, estimator) : plans;
        return new Query(
                columns,
                run.pushed(),
                run.gathered(),
                open ? viaView(run, occasion) : run.viaView(),
                missing -> without(missing, variant, occasion),
                plans.unions());
    }

    /** What is kept serves many threads, so this takes a planner of its own. */
    private Query without(Set<FragmentId> missing, Variant variant, Occasion occasion) {
        Query rest = planner(occasion).without(missing, simple, reached(variant), columns);
        Query run = open ? filled(rest, occasion, new Estimator(context.statistics())) : rest;
        return new Query(
                columns,
                run.pushed(),
                run.gathered(),
                rest.viaView(),
                more -> without(Sets.union(missing, more), variant, occasion),
                rest.unions());
    }

    private Reach reach(Filter filter, Estimator estimator) {
        Scan scan = (Scan) filter.input();
        List<Integer> fragments = NarrowScans.fragments(scan, filter.condition(), context.definitions());
        if (fragments.isEmpty()) {
            return new Reach(fragments, 0);
        }
        double rows = estimator.rows(new Filter(scan.withFragments(fragments), filter.condition()));
        return new Reach(fragments, Math.getExponent(rows) / SIZE_STEP);
    }

    private Operator reached(Variant variant) {
        Map<Operator, Operator> replacements = new HashMap<>();
        for (int i = 0; i < openScans.size(); i++) {
            Filter filter = openScans.get(i);
            List<Integer> fragments = variant.reaches().get(i).fragments();
            replacements.put(
                    filter.input(),
                    fragments.isEmpty()
                            ? Rewriting.nothing(filter.columns())
                            : ((Scan) filter.input()).withFragments(fragments));
        }
        return Rewriting.bottomUp(
                narrowed,
                operator -> operator instanceof Scan ? replacements.getOrDefault(operator, operator) : operator);
    }

    private Planner planner(Occasion occasion) {
        return new Planner(
                context,
                binding.fork(),
                Folding.TIMELESS,
                currency,
                new Estimator(context.statistics(), occasion::fill));
    }

    private Query filled(Query plans, Occasion occasion, Estimator estimator) {
        StridedPlan pushed = filled(plans.pushed(), occasion, estimator);
        Supplier<Optional<StridedPlan>> gathered =
                Suppliers.memoize(() -> plans.gathered().get().map(plan -> filled(plan, occasion, estimator)));
        return new Query(columns, pushed, gathered, plans.viaView(), plans.without(), plans.unions());
    }

    /** A view stands in only for the same constants. */
    private Supplier<Optional<StridedPlan>> viaView(Query run, Occasion occasion) {
        return Suppliers.memoize(() -> planner(binding.fork())
                .viaView(
                        Rewriting.bottomUp(simple, occasion::fill),
                        run.gathered().get().orElse(run.pushed())));
    }

    private StridedPlan filled(StridedPlan plan, Occasion occasion, Estimator estimator) {
        return new StridedPlan(Lists.map(
                plan.tasks(),
                task -> task.withPlan(Rewriting.bottomUp(
                        task.plan(),
                        operator -> NarrowScans.indexed(occasion.fill(operator), context.definitions(), estimator)))));
    }

    private Planner planner(Binding own) {
        return new Planner(context, own, Folding.TIMELESS, currency, new Estimator(context.statistics()));
    }
}
