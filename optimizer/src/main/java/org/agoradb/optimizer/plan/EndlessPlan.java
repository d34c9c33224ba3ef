package org.agoradb.optimizer.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.rewrite.Copier;
import org.agoradb.optimizer.rewrite.InnerJoins;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.PruneColumns;
import org.agoradb.optimizer.rewrite.PushFilters;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.syntax.Limit;

/** Plans a query that does not end. Its events drive it, so each join starts from a stream and looks tables up. */
public final class EndlessPlan {
    private final Definitions definitions;

    private EndlessPlan(Definitions definitions) {
        this.definitions = definitions;
    }

    /** A plan of exactly the bound one's columns. */
    public static Operator of(Operator bound, Binding binding) {
        Limit.PLAN_DEPTH.check(Depth.of(bound));
        if (binding.readsSystemTable()) {
            throw Problem.NOT_CONTINUOUS.with("a system table");
        }
        EndlessPlan planner = new EndlessPlan(binding.definitions());
        bound.all(Scan.class).forEach(planner::check);
        Operator inlined = Rewriting.bottomUp(
                binding.fold(bound), operator -> operator instanceof With with ? inlined(with, binding) : operator);
        Operator plan =
                PruneColumns.apply(Rewriting.bottomUp(PushFilters.apply(inlined), planner::ordered), bound.columns());
        if (!planner.flows(plan)) {
            throw Problem.WRONG_OBJECT_TYPE
                    .with(
                            bound.all(Scan.class).stream()
                                    .map(scan -> scan.name().name())
                                    .findFirst()
                                    .orElse("VALUES"),
                            "a stream, or none of its events can meet the query's conditions")
                    .hint("A query that does not end must read a stream.");
        }
        return plan;
    }

    private void check(Scan scan) {
        TableDefinition table = definitions.table(scan.table()).orElseThrow();
        if (table.foreign().isPresent()) {
            throw Problem.NOT_CONTINUOUS
                    .with("the foreign table " + table.name())
                    .hint("It has no change feed. Join a materialized view of it.");
        } else if (scan.asOf().isPresent()) {
            throw Problem.NOT_CONTINUOUS
                    .with("FOR SYSTEM_TIME")
                    .hint("Each event meets a table as it was when the event arrived.");
        }
    }

    private static Operator inlined(With with, Binding binding) {
        Limit.COMBINED.check((double) Rewriting.references(with.body(), with.name())
                * with.definition().all(Scan.class).size());
        Operator definition = Project.keeping(with.definition(), with.sources());
        return Rewriting.bottomUp(with.body(), operator -> {
            if (operator instanceof Reference reference && reference.name() == with.name()) {
                Operator copy = new Copier(binding.ids()).input(definition);
                binding.count(copy.all(Operator.class).size());
                return new Project(copy, reference.columns(), List.copyOf(copy.columns()));
            }
            return operator;
        });
    }

    /** Streams first, as written; then, each time, a table that a condition ties to what has been joined. */
    private Operator ordered(Operator operator) {
        if (!InnerJoins.isPlain(operator instanceof Filter filter ? filter.input() : operator)) {
            return operator;
        }
        InnerJoins joins = InnerJoins.of(operator);
        List<Operator> rest = new ArrayList<>(joins.tables());
        List<Expression> open = new ArrayList<>(joins.conditions());
        rest.sort(Comparator.comparing(table -> !flows(table)));
        Operator joined = rest.remove(0);
        while (!rest.isEmpty()) {
            Operator left = joined;
            Function<Operator, List<Expression>> ties = right -> {
                Set<Column> both = Set.copyOf(Lists.join(left.columns(), right.columns()));
                return open.stream()
                        .filter(condition -> joins.readsOnly(condition, both))
                        .toList();
            };
            Operator next = rest.stream()
                    .filter(table -> !ties.apply(table).isEmpty())
                    .findFirst()
                    .orElse(rest.get(0));
            List<Expression> conditions = ties.apply(next);
            rest.remove(next);
            open.removeAll(conditions);
            joined = new Join(Join.Kind.INNER, left, next, Conditions.and(conditions));
        }
        return joined;
    }

    private boolean flows(Operator plan) {
        return plan.all(Scan.class).stream()
                .anyMatch(scan -> definitions
                        .table(scan.table())
                        .flatMap(TableDefinition::events)
                        .isPresent());
    }
}
