package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.optimizer.rewrite.Computed;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;

/** One query level's {@code GROUP BY}: builds the aggregate, and lifts expressions from its input to its output. */
final class Grouping {
    private final Scope scope;
    private final Computed computed;
    private final Set<Column> inputs;
    private final List<List<Expression>> sets;
    private final Map<Expression, Column> keys = new LinkedHashMap<>();

    /** Keys that were not written, but that a primary key among the written ones determines. */
    private final List<Column> determined = new ArrayList<>();

    Grouping(Ids ids, Scope scope, Operator input, List<List<Expression>> sets) {
        this.scope = scope;
        this.sets = sets;
        computed = new Computed(ids, input);
        inputs = Set.copyOf(input.columns());
        // Under grouping sets a key turns NULL where its input is not, so it cannot be the same column.
        sets.stream()
                .flatMap(List::stream)
                .forEach(key -> keys.computeIfAbsent(key, sets.size() > 1 ? computed::fresh : computed::column));
    }

    Expression lift(Expression expression) {
        Column key = expression instanceof Literal && sets.size() == 1 ? null : keys.get(Coercion.settled(expression));
        if (key != null) {
            return key;
        } else if (expression instanceof Column column) {
            return inputs.contains(column) ? determined(column) : column;
        }
        return expression.map(new Mapping() {
            @Override
            public Expression expression(Expression operand) {
                return operand instanceof Literal ? operand : lift(operand);
            }

            @Override
            public Operator input(Operator plan) {
                return plan.map(this);
            }
        });
    }

    private Column determined(Column column) {
        boolean byKey = scope.sources().qualified().stream()
                .filter(source ->
                        source.fields().stream().anyMatch(field -> field.value().equals(column)))
                .anyMatch(source -> !source.key().isEmpty()
                        && !sets.isEmpty()
                        && sets.stream().allMatch(set -> set.containsAll(source.key())));
        if (!byKey) {
            throw Problem.GROUPING.with("column \"" + column.name()
                    + "\" must appear in the GROUP BY clause or be used in an aggregate function");
        }
        determined.add(column);
        keys.put(column, column);
        return column;
    }

    Operator plan() {
        List<Measure> measures = new ArrayList<>();
        scope.collected()
                .aggregates
                .forEach((call, result) -> measures.add(
                        call.measure(result, call.function() == SetFunction.GROUPING ? this::key : computed::column)));
        List<List<Column>> groups = sets.size() > 1
                ? Lists.map(
                        sets,
                        set -> Lists.join(set.stream().map(this::key).distinct().toList(), determined))
                : List.of();
        return new Aggregate(computed.plan(), List.copyOf(keys.values()), groups, measures);
    }

    private Column key(Expression expression) {
        Column key = keys.get(expression);
        if (key == null) {
            throw Problem.GROUPING.with(
                    "arguments to GROUPING must be grouping expressions of the associated query level");
        }
        return key;
    }
}
