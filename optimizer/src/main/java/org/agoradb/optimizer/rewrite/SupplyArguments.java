package org.agoradb.optimizer.rewrite;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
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
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.Wants;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.TableDefinition;

/**
 * Puts each table that needs arguments on the right of a lateral join with the tables that have them. No later step
 * reorders such a join, and it is placed with that table.
 */
public record SupplyArguments(Function<Scan, TableDefinition> tables, Ids ids) {
    public SupplyArguments(Definitions definitions, Ids ids) {
        this(scan -> definitions.table(scan.table()).orElseThrow(), ids);
    }

    /** Refuses a plan that leaves some parameter without a value. */
    public Operator apply(Operator plan) {
        return plan.all(Scan.class).stream()
                        .allMatch(scan -> Wants.parameters(scan, tables).isEmpty())
                ? plan
                : supplied(plan);
    }

    /** The same join with its arguments in its condition, if it is one that {@link #apply} made. */
    public Optional<Join> plain(Join join) {
        return join.right() instanceof Filter keys
                        && hungry(keys.input())
                                .flatMap(wants -> wants.keys(
                                        Conditions.conjuncts(keys.condition()),
                                        join.left().columns()))
                                .isPresent()
                ? Optional.of(new Join(
                        join.kind(),
                        join.left(),
                        keys.input(),
                        Conditions.and(List.of(keys.condition(), join.condition()))))
                : Optional.empty();
    }

    private Operator supplied(Operator plan) {
        if (plan instanceof Join join && plain(join).isPresent()) {
            return new Join(join.kind(), supplied(join.left()), join.right(), join.condition());
        }
        Optional<Operator> shared = withOuterKeys(plan);
        if (shared.isPresent()) {
            return supplied(shared.get());
        }
        Optional<Wants> wants = Wants.of(plan, tables);
        if (wants.isPresent()) {
            if (!wants.get().open().isEmpty()) {
                throw Wants.unmet(
                        tables.apply(wants.get().scan()), wants.get().open().keySet());
            }
            return plan;
        }
        InnerJoins joins = InnerJoins.of(plan);
        if (joins.tables().size() > 1
                && joins.tables().stream().anyMatch(table -> hungry(table).isPresent())) {
            return ordered(joins);
        }
        Optional<Operator> directed =
                plan instanceof Join join && !join.isLateral() ? directed(join) : Optional.empty();
        return directed.orElseGet(() -> Rewriting.subqueries(
                        plan, subquery -> subquery.map(Mapping.ofInputs(this::supplied)))
                .map(Mapping.ofInputs(this::supplied)));
    }

    /** A subquery, or a lateral join's side, is given its table's rows for all the outer rows' keys at once. */
    private Optional<Operator> withOuterKeys(Operator plan) {
        if (plan.inputs().isEmpty() || (plan.inputs().size() > 1 && !(plan instanceof Join))) {
            return Optional.empty();
        }
        Operator outer = plan.inputs().get(0);
        int name = ids.name();
        UnaryOperator<Operator> fed = inner -> Rewriting.bottomUp(
                inner, step -> step instanceof Filter filter ? fed(filter, outer.columns(), name) : step);
        Operator reader = Rewriting.subqueries(plan, subquery -> subquery.map(Mapping.ofInputs(fed)));
        Operator rows = new Reference(name, outer.columns());
        Operator body = reader instanceof Join join
                ? new Join(join.kind(), rows, fed.apply(join.right()), join.condition())
                : reader.map(Mapping.ofInputs(input -> rows));
        return body.all(Reference.class).stream()
                                .filter(reference -> reference.name() == name)
                                .count()
                        > 1
                ? Optional.of(new With(name, outer, outer.columns(), body))
                : Optional.empty();
    }

    private Operator fed(Filter filter, List<Column> outer, int name) {
        Optional<Wants> wants = hungry(filter);
        List<Expression> conditions = Conditions.conjuncts(filter.condition());
        Optional<Map<Integer, Wants.Key>> keys = wants.flatMap(open -> open.keys(conditions, outer));
        if (keys.isEmpty()) {
            return filter;
        }
        List<Column> copies = Lists.map(outer, ids::like);
        List<Expression> values = Lists.map(
                keys.get().values(), key -> Rewriting.substitute(key.value(), Rewriting.pairs(outer, copies)));
        List<Column> distinct = Lists.map(values, value -> ids.column("key", value.type()));
        List<Expression> equalities = Streams.zip(
                        keys.get().values().stream(),
                        distinct.stream(),
                        (key, value) -> Conditions.test(ScalarFunction.EQUAL, key.carrier(), value))
                .toList();
        Operator arguments = new Aggregate(
                new Project(new Reference(name, copies), distinct, values), distinct, List.of(), List.of());
        Operator own = Conditions.filter(
                filter.input(),
                conditions.stream()
                        .filter(part -> part.isPure() && filter.columns().containsAll(Reads.of(part)))
                        .toList());
        return new Filter(
                new Join(Join.Kind.INNER, arguments, Conditions.filter(own, equalities), Literal.TRUE),
                filter.condition());
    }

    private Optional<Operator> directed(Join join) {
        List<Expression> conditions = Conditions.conjuncts(join.condition());
        if (join.kind() != Join.Kind.FULL && hungry(join.right()).isPresent()) {
            return lateral(join.kind(), supplied(join.left()), join.right(), conditions, join.condition());
        }
        // The rows whose parameter is among another table's values are those that its distinct values bring.
        List<Column> values = join.right().columns().stream()
                .filter(Reads.of(join.condition())::contains)
                .toList();
        boolean among = join.kind() == Join.Kind.SEMI
                && conditions.size() == values.size()
                && conditions.stream().allMatch(Implications::equatesColumns);
        return among && hungry(join.left()).isPresent()
                ? lateral(
                        Join.Kind.INNER,
                        new Aggregate(supplied(join.right()), values, List.of(), List.of()),
                        join.left(),
                        conditions,
                        join.condition())
                : Optional.empty();
    }

    /** The other tables are joined and filtered first, so that no call is made for a row that they drop. */
    private Operator ordered(InnerJoins joins) {
        List<Operator> waiting = new ArrayList<>(joins.tables().stream()
                .filter(table -> hungry(table).isPresent())
                .toList());
        Operator joined = joins.tables().stream()
                .filter(table -> !waiting.contains(table))
                .map(this::supplied)
                .reduce((left, right) -> new Join(Join.Kind.INNER, left, right, Literal.TRUE))
                .orElseGet(() -> supplied(waiting.get(0)));
        List<Expression> rest = new ArrayList<>(joins.conditions());
        while (true) {
            Set<Column> known = Set.copyOf(joined.columns());
            List<Expression> ready = rest.stream()
                    .filter(condition -> waiting.isEmpty() || (condition.isPure() && joins.readsOnly(condition, known)))
                    .toList();
            rest.removeAll(ready);
            Operator left = Conditions.filter(joined, ready);
            if (waiting.isEmpty()) {
                return left;
            }
            Operator next = waiting.stream()
                    .filter(table -> lateral(Join.Kind.INNER, left, table, rest, Literal.TRUE)
                            .isPresent())
                    .findFirst()
                    .orElseGet(() -> supplied(waiting.get(0)));
            waiting.remove(next);
            joined = lateral(Join.Kind.INNER, left, next, rest, Literal.TRUE).orElseThrow();
        }
    }

    private Optional<Operator> lateral(
            Join.Kind kind, Operator left, Operator right, List<Expression> conditions, Expression on) {
        Wants wants = hungry(right).orElseThrow();
        return wants.keys(conditions, left.columns())
                .map(keys -> Lists.map(
                        keys.values(), key -> Conditions.test(ScalarFunction.EQUAL, key.carrier(), key.value())))
                .map(equalities -> new Join(kind, left, Conditions.filter(right, equalities), on));
    }

    private Optional<Wants> hungry(Operator plan) {
        return Wants.of(plan, tables).filter(wants -> !wants.open().isEmpty());
    }
}
