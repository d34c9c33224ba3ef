package org.agoradb.optimizer.fragment;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.RoutineUse;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.rewrite.SupplyArguments;

/** Places each operator of a plan, from the scans up. */
public final class Fragmenter {
    /** How much of the work stays beside the data. */
    public enum Style {
        /** As much as can. */
        PUSHED,
        /** Only filters and projections, without users' functions. Fragments with different holders get different tasks, so any copy can bid. */
        GATHERED
    }

    private final Venues venues;
    private final Style style;
    private final Ids ids;
    private final Exchanges exchanges;
    private final AggregatePlacement aggregates;

    /** By name, each definition that is computed once and sent to all that read it. */
    private final Map<Integer, Receive> shared = new HashMap<>();

    public Fragmenter(Venues venues, Estimator estimator, LinkQuality link, Ids ids, Style style) {
        this.venues = venues;
        this.style = style;
        this.ids = ids;
        exchanges = new Exchanges(estimator, link, ids);
        aggregates = new AggregatePlacement(exchanges, ids);
    }

    public StridedPlan cut(Operator plan, int firstTask) {
        Piece placed = exchanges.withColumn(place(plan));
        Piece result = placed.isUndivided() ? placed : exchanges.gather(placed);
        Function<Exchanges.Exchange, Piece> producers =
                style == Style.PUSHED ? new Fusion(exchanges, result)::producer : Exchanges.Exchange::producer;
        return new Strides(exchanges, producers, ids, venues).plan(result, firstTask);
    }

    private Piece place(Operator original) {
        Operator operator = Rewriting.subqueries(original, subquery -> subquery.map(Mapping.ofInputs(this::portable)));
        if (operator instanceof Scan scan) {
            return Piece.of(
                    scan,
                    venues.placement(scan),
                    fragment ->
                            Slot.at(style == Style.GATHERED ? venues.holders(fragment) : List.of(fragment.owner())));
        } else if (style == Style.GATHERED
                && operator instanceof Filter filter
                && RoutineUse.isIn(filter.condition())) {
            Map<Boolean, List<Expression>> byInvoking = Conditions.conjuncts(filter.condition()).stream()
                    .collect(Collectors.partitioningBy(part -> RoutineUse.isIn(part) || !part.isPure()));
            List<Expression> plain = requireNonNull(byInvoking.get(false));
            return input(plain.isEmpty() ? filter.input() : new Filter(filter.input(), Conditions.and(plain)))
                    .through(new Filter(filter.input(), Conditions.and(requireNonNull(byInvoking.get(true)))));
        } else if (operator instanceof Filter || operator instanceof Project) {
            Operator input = operator.inputs().get(0);
            boolean movable = operator.expressions().stream()
                    .anyMatch(value -> value.contains(Subquery.class::isInstance) || RoutineUse.isIn(value));
            return (movable ? input(input) : place(input)).through(operator);
        } else if (operator instanceof Join join) {
            return join(join);
        } else if (operator instanceof Aggregate aggregate) {
            return EarlyAggregation.of(aggregate)
                    .filter(early -> style == Style.PUSHED)
                    .map(early -> early.place(sides(early.join()), exchanges, ids))
                    .orElseGet(() -> aggregates.place(aggregate, input(aggregate.input())));
        } else if (operator instanceof Window window) {
            return exchanges.regroup(input(window.input()), window.partition()).through(window);
        } else if (operator instanceof Sort sort) {
            return sort(sort, input(sort.input()));
        } else if (operator instanceof SetOperation set) {
            return combine(set);
        } else if (operator instanceof With with) {
            Piece definition = place(with.definition());
            shared.put(
                    with.name(),
                    exchanges.send(definition.through(Project.keeping(definition.whole(), with.sources()))));
            return place(with.body());
        } else if (operator instanceof Reference reference) {
            Operator rows = Exchanges.read(requireNonNull(shared.get(reference.name())), reference.columns());
            return Piece.anywhere(rows, rows);
        }
        return Piece.anywhere(operator, operator.map(Mapping.ofInputs(this::portable)));
    }

    /** The input of anything that does more than filter and project. */
    private Piece input(Operator operator) {
        return style == Style.GATHERED ? exchanges.gather(place(operator)) : place(operator);
    }

    /**
     * A subquery, a lateral join's side or a recursion's step, made fit to run in any task: what is correlated in it
     * stays, and each part that is not is computed in its own place and sent there. This is why every query can run.
     */
    private Operator portable(Operator plan) {
        if (isSelfContained(plan)) {
            return exchanges.replica(place(plan));
        }
        return Rewriting.subqueries(plan, subquery -> subquery.map(Mapping.ofInputs(this::portable)))
                .map(Mapping.ofInputs(this::portable));
    }

    private boolean isSelfContained(Operator plan) {
        Set<Integer> named = new HashSet<>(shared.keySet());
        plan.all(With.class).forEach(with -> named.add(with.name()));
        plan.all(Recursion.class).forEach(recursion -> named.add(recursion.name()));
        return Reads.outside(plan).isEmpty()
                && plan.all(Reference.class).stream().allMatch(reference -> named.contains(reference.name()));
    }

    private Piece join(Join join) {
        if (!join.isLateral()) {
            return sides(join).place();
        }
        Piece left = input(join.left());
        Optional<Join> supplying = new SupplyArguments(venues.definitions(), ids).plain(join);
        if (supplying.isPresent()) {
            Piece source = place(supplying.get().right());
            Piece keys = left.parts().keySet().equals(source.parts().keySet())
                    ? left
                    : JoinPlacement.copied(exchanges.gather(left).plan(), left, source);
            return new JoinPlacement(exchanges, ids, supplying.get(), keys, source).slotBySlot(keys, source);
        }
        Operator dependent = portable(join.right());
        Piece right = JoinPlacement.copied(dependent, Piece.anywhere(join.right(), dependent), left);
        return new JoinPlacement(exchanges, ids, join, left, right).slotBySlot(left, right);
    }

    private JoinPlacement sides(Join join) {
        Piece left = input(join.left());
        Piece right = input(join.right());
        return new JoinPlacement(
                exchanges, ids, join, left, join.kind().keepsRightColumns() ? right : aggregates.thinned(right));
    }

    private Piece sort(Sort sort, Piece input) {
        if (input.isUndivided()) {
            return input.through(sort);
        }
        long needed = LongMath.saturatedAdd(sort.offset(), sort.limit().orElse(Long.MAX_VALUE));
        Piece candidates = needed == Long.MAX_VALUE
                ? input
                : input.through(new Sort(input.whole(), sort.keys(), 0, OptionalLong.of(needed)));
        return exchanges.gather(candidates).through(sort);
    }

    private Piece combine(SetOperation set) {
        boolean keepsRepeats = set.kind().name().endsWith("_ALL");
        List<Piece> inputs = Lists.map(set.inputs(), operator -> {
            Piece piece = input(operator);
            return set.kind() == SetOperation.Kind.UNION_ALL
                    ? piece
                    : exchanges.gather(keepsRepeats ? piece : aggregates.thinned(piece));
        });
        return Piece.combined(set.kind(), inputs, set.sources(), set.columns());
    }
}
