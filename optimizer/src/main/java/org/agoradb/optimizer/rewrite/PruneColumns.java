package org.agoradb.optimizer.rewrite;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.plan.Reads;
import org.jspecify.annotations.Nullable;

/** Drops every column that nothing reads, so that it is neither scanned nor shipped. */
public final class PruneColumns {
    /** By name of a definition, the positions of the columns that its references read. */
    private final Map<Integer, Set<Integer>> referenced = new HashMap<>();

    private PruneColumns() {}

    /** A plan of exactly these columns, in this order. */
    public static Operator apply(Operator plan, List<Column> results) {
        Operator pruned = new PruneColumns().prune(plan, Set.copyOf(results));
        return pruned.columns().equals(results) ? pruned : project(pruned, results, List.copyOf(results));
    }

    /** A plan of those of its columns that are needed, and no others. */
    private Operator prune(Operator operator, Set<Column> needed) {
        Operator narrowed = narrowed(operator, needed);
        List<Column> kept = only(narrowed.columns(), needed);
        return kept.size() == narrowed.columns().size() ? narrowed : project(narrowed, kept, List.copyOf(kept));
    }

    private Operator narrowed(Operator operator, Set<Column> needed) {
        List<Integer> kept = positions(operator.columns(), needed);
        List<Column> columns = at(operator.columns(), kept);
        if (operator instanceof Scan scan) {
            return new Scan(
                    scan.table(),
                    scan.version(),
                    scan.name(),
                    scan.fragments(),
                    columns,
                    at(scan.columnIds(), kept),
                    scan.lookup(),
                    scan.asOf());
        } else if (operator instanceof Constants constants) {
            return columns.equals(constants.columns())
                    ? constants
                    : new Constants(columns, Lists.map(constants.rows(), row -> at(row, kept)));
        } else if (operator instanceof Project project) {
            Project own = (Project)
                    throughInputs(new Project(project.input(), columns, at(project.values(), kept)), Set.of());
            return project(own.input(), own.columns(), own.values());
        } else if (operator instanceof Aggregate aggregate) {
            return throughInputs(
                    new Aggregate(
                            aggregate.input(),
                            aggregate.keys(),
                            aggregate.groupingSets(),
                            wanted(aggregate.measures(), needed)),
                    Set.of());
        } else if (operator instanceof Window window) {
            List<Measure> measures = wanted(window.measures(), needed);
            return measures.isEmpty()
                    ? prune(window.input(), needed)
                    : throughInputs(
                            new Window(window.input(), window.partition(), window.order(), window.frame(), measures),
                            needed);
        } else if (operator instanceof SetOperation set) {
            boolean union = set.kind() == SetOperation.Kind.UNION_ALL;
            return throughInputs(
                    union
                            ? new SetOperation(
                                    set.kind(),
                                    set.inputs(),
                                    Lists.map(set.sources(), sources -> at(sources, kept)),
                                    columns)
                            : set,
                    Set.of());
        } else if (operator instanceof With with) {
            return shared(with, needed);
        } else if (operator instanceof Reference reference) {
            referenced
                    .computeIfAbsent(reference.name(), name -> new TreeSet<>())
                    .addAll(kept);
        }
        return throughInputs(operator, needed);
    }

    /** Prunes an operator's subqueries, then its inputs from the last, since each may read the ones before it. */
    private Operator throughInputs(Operator original, Set<Column> passed) {
        Operator operator = Rewriting.subqueries(
                original,
                subquery -> subquery.map(Mapping.ofInputs(plan -> prune(plan, Set.copyOf(subquery.results())))));
        Set<Column> needed = new HashSet<>(passed);
        needed.addAll(Reads.of(operator.expressions()));
        if (!(operator instanceof Project)) {
            operator.map(new Mapping() {
                @Override
                public Column column(Column column) {
                    needed.add(column);
                    return column;
                }
            });
        }
        Deque<Operator> pruned = new ArrayDeque<>();
        for (int i = operator.inputs().size() - 1; i >= 0; i--) {
            pruned.push(prune(operator.inputs().get(i), needed));
            if (i > 0) {
                needed.addAll(Reads.outside(pruned.getFirst()));
            }
        }
        return operator.map(Mapping.ofInputs(input -> pruned.pop()));
    }

    private Operator shared(With with, Set<Column> needed) {
        Operator body = prune(with.body(), needed);
        Set<Integer> read = referenced.remove(with.name());
        if (read == null) {
            return body;
        }
        List<Integer> kept = List.copyOf(read);
        List<Column> sources = at(with.sources(), kept);
        Operator renumbered = Rewriting.bottomUp(
                body,
                operator -> operator instanceof Reference reference && reference.name() == with.name()
                        ? new Reference(with.name(), at(reference.columns(), kept))
                        : operator);
        return new With(with.name(), prune(with.definition(), Set.copyOf(sources)), sources, renumbered);
    }

    /** A projection, merged with one beneath it unless that would compute a value twice. */
    private static Operator project(Operator input, List<Column> columns, List<Expression> values) {
        if (input instanceof Project below) {
            boolean renames = below.values().stream().allMatch(Column.class::isInstance);
            if (renames
                    || (values.stream().allMatch(Column.class::isInstance)
                            && Set.copyOf(values).size() == values.size())) {
                Map<Column, Expression> beneath = Rewriting.pairs(below.columns(), below.values());
                return project(
                        below.input(), columns, Lists.map(values, value -> Rewriting.substitute(value, beneath)));
            }
        }
        return columns.equals(values) && columns.equals(input.columns()) ? input : new Project(input, columns, values);
    }

    private static List<Measure> wanted(List<Measure> measures, Set<Column> needed) {
        return measures.stream()
                .filter(measure -> needed.contains(measure.column()))
                .toList();
    }

    private static List<Column> only(List<Column> columns, Set<Column> needed) {
        return columns.stream().filter(needed::contains).toList();
    }

    private static List<Integer> positions(List<Column> columns, Set<Column> needed) {
        return IntStream.range(0, columns.size())
                .filter(i -> needed.contains(columns.get(i)))
                .boxed()
                .toList();
    }

    private static <T extends @Nullable Object> List<T> at(List<T> items, List<Integer> positions) {
        List<T> chosen = new ArrayList<>(positions.size());
        positions.forEach(position -> chosen.add(items.get(position)));
        return chosen;
    }
}
