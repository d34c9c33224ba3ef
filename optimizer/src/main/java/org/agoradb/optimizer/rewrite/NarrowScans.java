package org.agoradb.optimizer.rewrite;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.PartitionHash;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Leaves out the fragments that a filter rules out, and names the index that finds its few rows. */
public final class NarrowScans {
    /** A lookup reads row by row, so past this many a scan of the columns is quicker. */
    private static final int MOST_LOOKED_UP = 1000;

    private final TableDefinition table;
    private final Scan scan;

    private NarrowScans(Definitions definitions, Scan scan) {
        this.table = definitions.table(scan.table()).orElseThrow();
        this.scan = scan;
    }

    public static Operator apply(Operator plan, Definitions definitions, Estimator estimator) {
        return Rewriting.bottomUp(plan, operator -> of(operator, definitions, estimator));
    }

    /** The plan as if some fragments were empty. */
    public static Operator without(Operator plan, Set<FragmentId> missing) {
        return Rewriting.bottomUp(plan, operator -> {
            if (!(operator instanceof Scan scan)) {
                return operator;
            }
            List<Integer> kept = scan.fragmentIds().stream()
                    .filter(fragment -> !missing.contains(fragment))
                    .map(FragmentId::number)
                    .toList();
            return kept.isEmpty() ? Rewriting.nothing(scan.columns()) : scan.withFragments(kept);
        });
    }

    /** The fragments of a scan that may hold a row which meets the condition. */
    public static List<Integer> fragments(Scan scan, Expression condition, Definitions definitions) {
        return new NarrowScans(definitions, scan).fragments(condition);
    }

    private static Operator of(Operator operator, Definitions definitions, Estimator estimator) {
        return operator instanceof Filter filter && filter.input() instanceof Scan scan
                ? new NarrowScans(definitions, scan).filtered(filter.condition(), estimator)
                : operator;
    }

    /** Names the index for a task's operator, whose fragments are settled, if it is a filter on a scan. */
    public static Operator indexed(Operator operator, Definitions definitions, Estimator estimator) {
        return operator instanceof Filter filter && filter.input() instanceof Scan scan
                ? new Filter(
                        scan.withLookup(new NarrowScans(definitions, scan).lookup(filter.condition(), estimator)),
                        filter.condition())
                : operator;
    }

    private List<Integer> fragments(Expression condition) {
        if (table.foreign().isPresent() && Contradictions.in(condition)) {
            return List.of();
        }
        return table.placement().fragments().stream()
                .filter(fragment -> mayMeet(fragment, condition))
                .map(Fragment::number)
                .toList();
    }

    private Operator filtered(Expression condition, Estimator estimator) {
        List<Integer> fragments = fragments(condition);
        if (fragments.isEmpty()) {
            return Rewriting.nothing(scan.columns());
        }
        return new Filter(scan.withFragments(fragments).withLookup(lookup(condition, estimator)), condition);
    }

    private Optional<Scan.Lookup> lookup(Expression condition, Estimator estimator) {
        return table.keyed().stream()
                .sorted(comparing(IndexDefinition::kind))
                .flatMap(index -> lookup(index, Conditions.conjuncts(condition), estimator).stream())
                .findFirst();
    }

    private boolean isColumn(Expression expression, int id) {
        int position = scan.columns().indexOf(expression);
        return position >= 0 && scan.columnIds().get(position) == id;
    }

    private boolean mayMeet(Fragment fragment, Expression condition) {
        Placement placement = table.placement();
        List<Expression> operands = condition.operands();
        if (condition.is(ScalarFunction.AND)) {
            return operands.stream().allMatch(operand -> mayMeet(fragment, operand));
        } else if (condition.is(ScalarFunction.OR)) {
            return operands.stream().anyMatch(operand -> mayMeet(fragment, operand));
        } else if (condition.is(ScalarFunction.IS_NULL) && isColumn(operands.get(0), placement.keyColumn())) {
            return placement.fragmentFor(null).equals(fragment);
        } else if (Comparisons.subject(condition)
                .filter(column -> isColumn(column, placement.keyColumn()))
                .isEmpty()) {
            return true;
        }
        ScalarFunction comparison = ((Call) condition).function();
        return constants(condition).map(Literal::value).filter(Objects::nonNull).anyMatch(value -> switch (comparison) {
            case EQUAL, IN ->
                fragment.covers(placement.scheme() == Placement.Scheme.HASH ? (Object) PartitionHash.of(value) : value);
            case LESS -> isOpen(fragment.lower(), lower -> Values.compare(lower, value) < 0);
            case LESS_OR_EQUAL -> isOpen(fragment.lower(), lower -> Values.compare(lower, value) <= 0);
            case GREATER, GREATER_OR_EQUAL -> isOpen(fragment.upper(), upper -> Values.compare(upper, value) > 0);
            default -> true;
        });
    }

    private boolean isOpen(@Nullable Object bound, Predicate<Object> admits) {
        return table.placement().scheme() != Placement.Scheme.RANGE || bound == null || admits.test(bound);
    }

    private static Stream<Literal> constants(Expression comparison) {
        return comparison.operands().stream().skip(1).map(Literal.class::cast);
    }

    private Optional<Scan.Lookup> lookup(IndexDefinition index, List<Expression> conditions, Estimator estimator) {
        List<List<Object>> keys = List.of(List.of());
        List<Expression> used = new ArrayList<>();
        for (int id : index.columns()) {
            Optional<Expression> equality = conditions.stream()
                    .filter(condition -> condition.is(ScalarFunction.EQUAL) || condition.is(ScalarFunction.IN))
                    .filter(condition -> Comparisons.subject(condition)
                            .filter(column -> isColumn(column, id))
                            .isPresent())
                    .findFirst();
            if (equality.isEmpty()
                    || (long) keys.size() * equality.get().operands().size() > MOST_LOOKED_UP) {
                break;
            }
            List<Object> values = constants(equality.get())
                    .flatMap(literal ->
                            Comparisons.exactly(literal, table.column(id).type()).stream())
                    .distinct()
                    .toList();
            keys = keys.stream()
                    .flatMap(key -> values.stream().map(value -> Lists.join(key, List.of(value))))
                    .toList();
            used.add(equality.get());
        }
        boolean few = (index.isUnique() && used.size() == index.columns().size())
                || estimator.rows(Conditions.filter(scan, used)) <= MOST_LOOKED_UP;
        return !used.isEmpty() && !keys.isEmpty() && few
                ? Optional.of(new Scan.Lookup(index.id(), keys))
                : Optional.empty();
    }
}
