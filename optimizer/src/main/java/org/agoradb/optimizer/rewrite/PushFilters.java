package org.agoradb.optimizer.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.plan.Reads;

/**
 * Moves each condition as near to the rows' source as it can go, and adds the conditions that it implies. Conditions
 * between the tables of an inner join end in one filter above it, for the join order to place.
 */
public final class PushFilters {
    /** The most terms that a condition may grow to by taking in the values that it reads. */
    static final int LARGEST_COPIED = 500;

    private PushFilters() {}

    public static Operator apply(Operator plan) {
        return Rewriting.everyLevel(plan, level -> push(level, List.of()));
    }

    private static Operator push(Operator operator, List<Expression> conditions) {
        if (conditions.stream().anyMatch(Literal.class::isInstance)) {
            return Rewriting.nothing(operator.columns());
        } else if (operator instanceof Filter filter) {
            Map<Boolean, List<Expression>> fixed =
                    split(Conditions.conjuncts(filter.condition()), Rewriting::isVolatile);
            return Conditions.filter(
                    push(filter.input(), Lists.join(part(fixed, false), conditions)), part(fixed, true));
        } else if (operator instanceof Join join) {
            Join narrowed = narrowed(join, conditions);
            return InnerJoins.isPlain(narrowed)
                    ? inner(InnerJoins.of(narrowed), conditions)
                    : directed(narrowed, conditions);
        } else if (operator instanceof Project project) {
            Map<Column, Expression> values = Rewriting.pairs(project.columns(), project.values());
            Map<Boolean, List<Expression>> movable = split(conditions, condition -> canTakeIn(condition, values));
            List<Expression> below = Conditions.conjuncts(
                    Folding.TIMELESS.simplify(Rewriting.substitute(Conditions.and(part(movable, true)), values)));
            return Conditions.filter(
                    new Project(push(project.input(), below), project.columns(), project.values()),
                    part(movable, false));
        } else if (operator instanceof SetOperation set) {
            Map<Boolean, List<Expression>> movable = split(conditions, Expression::isPure);
            List<Operator> inputs = new ArrayList<>();
            for (List<Column> sources : set.sources()) {
                Map<Column, Expression> renamed = Rewriting.pairs(set.columns(), sources);
                inputs.add(push(
                        set.inputs().get(inputs.size()),
                        Lists.map(part(movable, true), condition -> Rewriting.substitute(condition, renamed))));
            }
            return Conditions.filter(
                    new SetOperation(set.kind(), inputs, set.sources(), set.columns()), part(movable, false));
        } else if (operator instanceof With with) {
            return new With(
                    with.name(), push(with.definition(), List.of()), with.sources(), push(with.body(), conditions));
        }
        List<Column> passing = passing(operator);
        Map<Boolean, List<Expression>> movable =
                split(conditions, condition -> !passing.isEmpty() && readsOnly(condition, passing, operator));
        return Conditions.filter(
                operator.map(Mapping.ofInputs(input -> push(input, part(movable, true)))), part(movable, false));
    }

    /** The columns on which a condition may be tested before the operator as well as after. */
    private static List<Column> passing(Operator operator) {
        if (operator instanceof Aggregate aggregate && aggregate.groupingSets().isEmpty()) {
            return aggregate.keys();
        } else if (operator instanceof Window window) {
            return window.partition();
        }
        return operator instanceof Sort sort && !sort.dropsRows() ? sort.columns() : List.of();
    }

    private static boolean canTakeIn(Expression condition, Map<Column, Expression> values) {
        List<Expression> read = Lists.map(Reads.of(condition), column -> values.getOrDefault(column, column));
        return read.stream().allMatch(value -> value instanceof Column)
                || (read.stream().allMatch(Expression::isPure)
                        && Rewriting.size(Rewriting.substitute(condition, values)) < LARGEST_COPIED);
    }

    private static Operator inner(InnerJoins joins, List<Expression> above) {
        Map<Boolean, List<Expression>> fixed = split(Lists.join(joins.conditions(), above), Rewriting::isVolatile);
        Set<Expression> rest = new LinkedHashSet<>(part(fixed, false));
        rest.addAll(Implications.acrossEqualities(rest, rest));
        Operator product = null;
        for (Operator table : joins.tables()) {
            Set<Column> own = Set.copyOf(table.columns());
            List<Expression> local = rest.stream()
                    .filter(condition -> joins.readsOnly(condition, own))
                    .toList();
            local.forEach(rest::remove);
            Operator filtered = push(table, Lists.join(local, Implications.outOfDisjunctions(rest, own)));
            product = product == null ? filtered : new Join(Join.Kind.INNER, product, filtered, Literal.TRUE);
        }
        return Conditions.filter(requireNonNull(product), Lists.join(rest, part(fixed, true)));
    }

    /** An outer join need not keep the unmatched rows that a condition above it would drop. */
    private static Join narrowed(Join join, List<Expression> conditions) {
        Expression all = Conditions.and(conditions);
        boolean needsLeft = join.kind() != Join.Kind.FULL
                || Implications.failsOnNulls(all, Set.copyOf(join.left().columns()));
        boolean needsRight =
                Implications.failsOnNulls(all, Set.copyOf(join.right().columns()));
        if (!join.kind().keepsRightColumns() || join.kind() == Join.Kind.INNER || (!needsLeft && !needsRight)) {
            return join;
        }
        return needsLeft
                ? new Join(needsRight ? Join.Kind.INNER : Join.Kind.LEFT, join.left(), join.right(), join.condition())
                : new Join(Join.Kind.LEFT, join.right(), join.left(), join.condition());
    }

    /** A join whose sides cannot change places. */
    private static Operator directed(Join join, List<Expression> conditions) {
        boolean full = join.kind() == Join.Kind.FULL;
        Map<Boolean, List<Expression>> onLeft = split(
                conditions,
                condition -> !full && readsOnly(condition, join.left().columns(), join));
        List<Expression> own = Conditions.conjuncts(join.condition());
        Predicate<Expression> fitsRight = condition -> !full
                && !Rewriting.isVolatile(condition)
                && Collections.disjoint(Reads.of(condition), join.left().columns());
        Map<Boolean, List<Expression>> onRight = split(own, fitsRight);
        List<Expression> implied = Implications.acrossEqualities(own, part(onLeft, true)).stream()
                .filter(fitsRight)
                .toList();
        Operator right = push(join.right(), Lists.join(part(onRight, true), implied));
        return Conditions.filter(
                new Join(
                        join.kind(),
                        push(join.left(), part(onLeft, true)),
                        right,
                        Conditions.and(part(onRight, false))),
                part(onLeft, false));
    }

    /** Whether, of the operator's columns, the condition reads no others than these. */
    private static boolean readsOnly(Expression condition, List<Column> allowed, Operator operator) {
        Set<Column> read = Reads.of(condition);
        read.retainAll(operator.columns());
        return allowed.containsAll(read);
    }

    private static Map<Boolean, List<Expression>> split(List<Expression> conditions, Predicate<Expression> test) {
        return conditions.stream().collect(Collectors.partitioningBy(test));
    }

    private static List<Expression> part(Map<Boolean, List<Expression>> parts, boolean passed) {
        return requireNonNull(parts.get(passed));
    }
}
