package org.agoradb.optimizer.rewrite;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.JoinKeys;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.type.SqlType;

/**
 * Turns subqueries into joins, which can run beside the data: {@code EXISTS} and {@code IN} into semi and anti joins,
 * and an aggregate that is correlated by equalities into a join with that aggregate's groups. Others stay as they are.
 */
public final class Decorrelate {
    private final Ids ids;

    private Decorrelate(Ids ids) {
        this.ids = ids;
    }

    public static Operator apply(Operator plan, Ids ids) {
        return Rewriting.bottomUp(plan, new Decorrelate(ids)::rewrite);
    }

    /** A plan seen as a source, conditions on its rows, and values computed from them. */
    private record Block(Operator source, List<Expression> conditions, Map<Column, Expression> values) {
        static Block of(Operator plan) {
            if (plan instanceof Project project && project.values().stream().allMatch(Expression::isPure)) {
                Block input = of(project.input());
                List<Expression> values = Lists.map(project.values(), input::value);
                boolean small = values.stream().allMatch(value -> Rewriting.size(value) < PushFilters.LARGEST_COPIED);
                return small
                        ? new Block(input.source, input.conditions, Rewriting.pairs(project.columns(), values))
                        : new Block(plan, List.of(), Map.of());
            } else if (plan instanceof Filter filter) {
                Block input = of(filter.input());
                return new Block(
                        input.source,
                        Lists.join(input.conditions, Conditions.conjuncts(input.value(filter.condition()))),
                        input.values);
            }
            return plan instanceof Sort sort && !sort.dropsRows()
                    ? of(sort.input())
                    : new Block(plan, List.of(), Map.of());
        }

        Expression value(Expression expression) {
            return Rewriting.substitute(expression, values);
        }

        List<Expression> correlated(Set<Column> outer) {
            return conditions.stream()
                    .filter(condition -> !Collections.disjoint(Reads.of(condition), outer))
                    .toList();
        }

        /** Its rows before the conditions that read the outer query; empty if it reads that query anywhere else. */
        Optional<Operator> apartFrom(Set<Column> outer) {
            List<Expression> correlated = correlated(outer);
            Operator rest = Conditions.filter(
                    source,
                    conditions.stream()
                            .filter(condition -> !correlated.contains(condition))
                            .toList());
            boolean separable = Collections.disjoint(Reads.outside(rest), outer)
                    && correlated.stream().allMatch(Expression::isPure);
            return separable ? Optional.of(rest) : Optional.empty();
        }
    }

    private Operator rewrite(Operator operator) {
        if (!(operator instanceof Filter || operator instanceof Project)
                || operator.expressions().stream().allMatch(Expression::isPure)) {
            return operator;
        }
        Joined joined = new Joined(operator.inputs().get(0));
        if (operator instanceof Project project) {
            List<Expression> values = Lists.map(project.values(), joined::withoutScalars);
            return new Project(joined.plan, project.columns(), values);
        }
        List<Expression> rest = new ArrayList<>();
        for (Expression condition : Conditions.conjuncts(((Filter) operator).condition())) {
            if (!joined.absorb(condition)) {
                rest.add(joined.withoutScalars(condition));
            }
        }
        return Conditions.filter(joined.plan, rest);
    }

    /** An operator's input, to which its subqueries are joined one by one. */
    private final class Joined {
        private final Set<Column> outer;
        private Operator plan;

        Joined(Operator input) {
            plan = input;
            outer = Set.copyOf(input.columns());
        }

        /** Whether a join now does the condition's work. */
        boolean absorb(Expression condition) {
            boolean negated = condition.is(ScalarFunction.NOT);
            if (!((negated ? condition.operands().get(0) : condition) instanceof Subquery subquery)
                    || subquery.kind() == Subquery.Kind.SCALAR) {
                return false;
            }
            Block block = Block.of(subquery.plan());
            List<Expression> conditions = new ArrayList<>(block.correlated(outer));
            for (int i = 0; i < subquery.operands().size(); i++) {
                conditions.add(Conditions.test(
                        subquery.comparison(),
                        subquery.operands().get(i),
                        block.value(subquery.results().get(i))));
            }
            // NOT IN is not an anti join: a NULL on either side makes it unknown.
            boolean joinable = !conditions.isEmpty()
                    && !(negated && subquery.kind() == Subquery.Kind.ANY)
                    && conditions.stream().allMatch(Expression::isPure);
            Optional<Operator> inner = joinable ? block.apartFrom(outer) : Optional.empty();
            inner.ifPresent(right -> plan =
                    new Join(negated ? Join.Kind.ANTI : Join.Kind.SEMI, plan, right, Conditions.and(conditions)));
            return inner.isPresent();
        }

        Expression withoutScalars(Expression expression) {
            return Rewriting.subqueries(expression, subquery -> switch (subquery.kind()) {
                case SCALAR -> grouped(subquery).orElse(subquery);
                case EXISTS ->
                    Reads.outside(subquery.plan()).isEmpty()
                            ? Subquery.exists(new Sort(subquery.plan(), List.of(), 0, OptionalLong.of(1)))
                            : subquery;
                case ANY -> subquery;
            });
        }

        private Optional<Expression> grouped(Subquery subquery) {
            Block above = Block.of(subquery.plan());
            if (!(above.source instanceof Aggregate aggregate)
                    || !above.conditions.isEmpty()
                    || !aggregate.keys().isEmpty()
                    || !aggregate.groupingSets().isEmpty()) {
                return Optional.empty();
            }
            Block below = Block.of(aggregate.input());
            JoinKeys keys = JoinKeys.of(below.correlated(outer), outer, Set.copyOf(below.source.columns()));
            List<Column> inputs = aggregate.input().columns();
            List<Expression> values = Lists.map(inputs, below::value);
            Optional<Operator> rows = below.apartFrom(outer);
            // Groups that no outer row asks for are computed too, and must not fail.
            boolean safe = Collections.disjoint(Reads.of(values), outer)
                    && values.stream().noneMatch(value -> value.contains(Decorrelate::mayFail));
            if (rows.isEmpty() || keys.left().isEmpty() || !keys.rest().isEmpty() || !safe) {
                return Optional.empty();
            }
            List<Column> groups = Lists.map(
                    keys.right(), key -> ids.column(key instanceof Column column ? column.name() : "key", key.type()));
            Operator grouped = new Aggregate(
                    new Project(rows.get(), Lists.join(inputs, groups), Lists.join(values, keys.right())),
                    groups,
                    aggregate.measures());
            List<Expression> equalities = IntStream.range(0, groups.size())
                    .mapToObj(i ->
                            Conditions.test(ScalarFunction.EQUAL, keys.left().get(i), groups.get(i)))
                    .toList();
            plan = new Join(Join.Kind.LEFT, plan, grouped, Conditions.and(equalities));
            return Optional.of(
                    Rewriting.substitute(above.value(subquery.results().get(0)), countsOfNothing(aggregate)));
        }
    }

    /** An outer row with no group finds NULLs, where a count would have been 0. */
    private static Map<Column, Expression> countsOfNothing(Aggregate aggregate) {
        return aggregate.measures().stream()
                .filter(measure ->
                        measure.function() == SetFunction.COUNT || measure.function() == SetFunction.REGR_COUNT)
                .collect(toMap(
                        Measure::column,
                        measure -> new Call(
                                ScalarFunction.COALESCE,
                                SqlType.BIGINT,
                                measure.column(),
                                new Literal(SqlType.BIGINT, 0L))));
    }

    private static boolean mayFail(Expression expression) {
        return expression instanceof Call call
                && switch (call.function()) {
                    case ADD, SUBTRACT, MULTIPLY, NEGATE, ABS, CASE, COALESCE, AND, OR, NOT, IS_NULL, IN -> false;
                    case CAST -> !call.operand(0).type().isNumber();
                    default -> !call.function().isComparison();
                };
    }
}
