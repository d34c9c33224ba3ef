package org.agoradb.optimizer.plan;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.optimizer.rewrite.Rewriting;

/** Finds the unions of a plan that put sources together as one table, whose parts then count as its fragments. */
final class Unions {
    private Unions() {}

    /** A table that is also read in another way is in none, as leaving it out would change more than the union. */
    static Map<TableId, TableId> of(Operator plan, Definitions definitions) {
        SetMultimap<TableId, List<TableId>> uses = HashMultimap.create();
        collect(plan, uses);
        Map<TableId, TableId> firsts = new HashMap<>();
        Multimaps.asMap(uses).forEach((table, unions) -> {
            List<TableId> parts = unions.iterator().next();
            if (unions.size() == 1
                    && parts.size() > 1
                    && parts.stream()
                            .anyMatch(part -> definitions
                                    .table(part)
                                    .flatMap(TableDefinition::foreign)
                                    .isPresent())) {
                firsts.put(table, parts.get(0));
            }
        });
        // The first of a union that is read in another way too must keep a count of its own.
        firsts.replaceAll((table, first) -> uses.get(table).iterator().next().stream()
                .filter(firsts::containsKey)
                .findFirst()
                .orElseThrow());
        return firsts;
    }

    private static void collect(Operator plan, SetMultimap<TableId, List<TableId>> uses) {
        List<TableId> parts = new ArrayList<>();
        if (isUnion(plan, parts)) {
            parts.forEach(part -> uses.put(part, parts));
            return;
        }
        plan.inputs().forEach(input -> collect(input, uses));
        Rewriting.subqueries(plan, subquery -> {
            collect(subquery.plan(), uses);
            return subquery;
        });
    }

    /** One table is a union of itself. */
    private static boolean isUnion(Operator plan, List<TableId> parts) {
        if (plan instanceof Scan scan) {
            return parts.add(scan.table());
        }
        boolean passes = plan instanceof Filter
                || plan instanceof Project
                || (plan instanceof SetOperation set && set.kind() == SetOperation.Kind.UNION_ALL);
        return passes
                && plan.expressions().stream().noneMatch(value -> value.contains(Expression.Subquery.class::isInstance))
                && plan.inputs().stream().allMatch(input -> isUnion(input, parts));
    }
}
