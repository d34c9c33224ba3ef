package org.agoradb.optimizer.rewrite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Reads;

/**
 * Numbers plans by what they compute, whatever their columns are called and wherever they are projected. Equal numbers
 * mean equal rows, or equal values in them; unequal ones may still be equal in ways that this does not see.
 */
final class Signatures {

    /** The number of a plan's rows, and of each column's value in them. */
    record Signature(int rows, Map<Column, Integer> values) {}

    private final Map<List<Object>, Integer> numbers = new HashMap<>();
    private final IdentityHashMap<Operator, Optional<Signature>> known = new IdentityHashMap<>();

    /** Empty for all but scans, filters, projections, joins and aggregates that read nothing outside themselves. */
    Optional<Signature> of(Operator plan) {
        Optional<Signature> signature = known.get(plan);
        if (signature == null) {
            List<Signature> inputs =
                    plan.inputs().stream().flatMap(input -> of(input).stream()).toList();
            Set<Column> given = inputs.stream()
                    .flatMap(input -> input.values.keySet().stream())
                    .collect(toSet());
            boolean plain = inputs.size() == plan.inputs().size()
                    && plan.expressions().stream().allMatch(Expression::isPure)
                    && given.containsAll(Reads.of(plan.expressions()));
            signature = plain ? compute(plan, inputs) : Optional.empty();
            known.put(plan, signature);
        }
        return signature;
    }

    int of(Expression expression, Signature input) {
        if (expression instanceof Column column) {
            return requireNonNull(input.values.get(column));
        }
        return expression instanceof Call call
                ? number(call.function(), call.type(), Lists.map(call.operands(), operand -> of(operand, input)))
                : number(expression);
    }

    private Optional<Signature> compute(Operator plan, List<Signature> inputs) {
        Map<Column, Integer> values = new HashMap<>();
        if (plan instanceof Scan scan) {
            for (int i = 0; i < scan.columns().size(); i++) {
                values.put(
                        scan.columns().get(i), number("column", scan.columnIds().get(i)));
            }
            return Optional.of(new Signature(number(scan.table(), scan.asOf()), values));
        } else if (plan instanceof Project project) {
            for (int i = 0; i < project.columns().size(); i++) {
                values.put(project.columns().get(i), of(project.values().get(i), inputs.get(0)));
            }
            return Optional.of(new Signature(inputs.get(0).rows, values));
        } else if (plan instanceof Filter filter) {
            Signature input = inputs.get(0);
            return Optional.of(
                    new Signature(number("filter", input.rows, conjuncts(filter.condition(), input)), input.values));
        } else if (plan instanceof Join join) {
            return Optional.of(joined(join, inputs.get(0), inputs.get(1)));
        }
        return plan instanceof Aggregate aggregate && aggregate.groupingSets().isEmpty()
                ? Optional.of(grouped(aggregate, inputs.get(0)))
                : Optional.empty();
    }

    private Signature joined(Join join, Signature left, Signature right) {
        Map<Column, Integer> values = new HashMap<>();
        left.values.forEach((column, value) -> values.put(column, number("left", value)));
        right.values.forEach((column, value) -> values.put(column, number("right", value)));
        Set<Integer> condition = conjuncts(join.condition(), new Signature(0, values));
        return new Signature(number(join.kind(), left.rows, right.rows, condition), values);
    }

    private Signature grouped(Aggregate aggregate, Signature input) {
        Map<Column, Integer> values = new HashMap<>();
        aggregate.keys().forEach(key -> values.put(key, number("key", of(key, input))));
        int rows = number("groups", input.rows, Set.copyOf(values.values()));
        for (Measure measure : aggregate.measures()) {
            values.put(
                    measure.column(),
                    number(
                            measure.function(),
                            measure.column().type(),
                            measure.distinct(),
                            Lists.map(measure.arguments(), argument -> of(argument, input)),
                            of(measure.filter(), input),
                            Lists.map(
                                    measure.order(),
                                    key -> List.of(of(key.column(), input), key.descending(), key.nullsFirst()))));
        }
        return new Signature(rows, values);
    }

    private Set<Integer> conjuncts(Expression condition, Signature input) {
        return Set.copyOf(Lists.map(Conditions.conjuncts(condition), conjunct -> of(conjunct, input)));
    }

    private int number(Object... parts) {
        return numbers.computeIfAbsent(List.of(parts), unseen -> numbers.size());
    }
}
