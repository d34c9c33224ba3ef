package org.agoradb.optimizer.plan;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Relations;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.InlineDefinitions;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.PruneColumns;
import org.agoradb.optimizer.rewrite.SubstituteViews;

/** Finds the materialized view that saves a query most. */
record StandIns(Binding binding, Estimator estimator) {

    /** A plan that reads a view in place of part of another. */
    record Substitution(TableId view, Operator plan) {}

    /** One view at a time, as two would be of different snapshots. */
    Optional<Substitution> best(Operator plan) {
        Operator pruned = PruneColumns.apply(plan, plan.columns());
        return viewsOver(plan).stream()
                .flatMap(view -> substituted(pruned, view).stream())
                .min(comparingDouble(found -> found.plan.all(Scan.class).stream()
                        .mapToDouble(estimator::rows)
                        .sum()));
    }

    /** Any other table may not have existed yet at the view's snapshot. */
    private Optional<Substitution> substituted(Operator plan, TableDefinition view) {
        SubstituteViews.Candidate candidate;
        try {
            candidate = candidate(view);
        } catch (AgoraException e) {
            // The user may not read a view, or call a function, that it is made of.
            if (e.is(Problem.DENIED)) {
                return Optional.empty();
            }
            throw e;
        }
        Set<TableId> known = Set.copyOf(Lists.map(candidate.query().all(Scan.class), Scan::table));
        return known.containsAll(Lists.map(plan.all(Scan.class), Scan::table))
                ? SubstituteViews.apply(plan, candidate, binding.ids()).map(found -> new Substitution(view.id(), found))
                : Optional.empty();
    }

    /** The materialized views that name the plan's tables, directly or through plain views. */
    private List<TableDefinition> viewsOver(Operator plan) {
        List<TableDefinition> found = new ArrayList<>();
        Set<TableId> seen = new HashSet<>();
        Deque<TableId> open = new ArrayDeque<>(Lists.map(plan.all(Scan.class), Scan::table));
        while (!open.isEmpty()) {
            for (ViewDefinition view : binding.definitions().dependents(open.pop())) {
                if (seen.add(view.id())) {
                    binding.definitions().table(view.id()).ifPresentOrElse(found::add, () -> open.add(view.id()));
                }
            }
        }
        return found.stream().filter(view -> view.materialization().isPresent()).toList();
    }

    /** Its query is not folded at this statement's time, so one that reads the clock matches nothing. */
    private SubstituteViews.Candidate candidate(TableDefinition view) {
        Operator query = InlineDefinitions.apply(Folding.TIMELESS.simplify(new Relations(binding).query(view)));
        return new SubstituteViews.Candidate(view, PruneColumns.apply(query, query.columns()));
    }
}
