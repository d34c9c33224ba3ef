package org.agoradb.optimizer.order;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.estimate.Estimate;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.estimate.Selectivity;
import org.agoradb.core.estimate.Spread;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.Definitions;
import org.agoradb.optimizer.rewrite.Implications;
import org.agoradb.optimizer.rewrite.InnerJoins;
import org.agoradb.optimizer.rewrite.Lists;
import org.jspecify.annotations.Nullable;

/** Tables and the conditions between them. Columns that are all equal are a class, any two of which can be joined. */
final class JoinGraph {
    private static final double MOST_ROWS = 1e100;

    /** Sending a row to another task takes about as long as making this many in a join. */
    private static final double SHIPPING = 3;

    private final List<Operator> tables;
    private final Map<Column, Integer> tableOf = new HashMap<>();
    private final Estimate estimate;
    private final List<List<Column>> classes = new ArrayList<>();
    private final Map<Column, List<Column>> classOf = new HashMap<>();
    private final List<Edge> edges = new ArrayList<>();
    private final List<Expression> last = new ArrayList<>();
    private final List<Tree> leaves = new ArrayList<>();

    private record Edge(Expression condition, BitSet tables, double selectivity) {}

    /**
     * A way to join some of the tables.
     *
     * @param neighbours the tables that a condition ties to one of its own
     * @param cost the rows that all its joins make, and those that they must have sent
     * @param sides empty for one table
     */
    record Tree(BitSet tables, BitSet neighbours, double rows, double cost, Whereabouts where, List<Tree> sides) {
        boolean touches(Tree other) {
            return neighbours.intersects(other.tables);
        }
    }

    JoinGraph(List<Operator> ordered, InnerJoins joins, Estimator estimator, Definitions definitions) {
        tables = new ArrayList<>(ordered);
        Map<Column, Spread> spreads = new HashMap<>();
        for (int i = 0; i < tables.size(); i++) {
            Estimate table = estimator.of(tables.get(i));
            for (Column column : tables.get(i).columns()) {
                tableOf.put(column, i);
                spreads.put(column, table.spread(column));
            }
        }
        estimate = new Estimate(Double.MAX_VALUE, spreads);
        List<Expression> equalities = new ArrayList<>();
        for (Expression condition : joins.conditions()) {
            BitSet read = tablesOf(Reads.of(condition));
            if (!condition.isPure() || read.cardinality() < 2) {
                last.add(condition);
            } else if (Implications.equatesColumns(condition)) {
                equalities.add(condition);
            } else {
                edges.add(new Edge(condition, read, Selectivity.of(condition, estimate)));
            }
        }
        Implications.equalColumns(equalities).forEach(this::addClass);
        List<BitSet> ties = Lists.join(
                Lists.map(classes, this::tablesOf),
                edges.stream()
                        .map(Edge::tables)
                        .filter(read -> read.cardinality() == 2)
                        .toList());
        for (int i = 0; i < tables.size(); i++) {
            BitSet own = new BitSet();
            own.set(i);
            leaves.add(new Tree(
                    own,
                    ties.stream().filter(own::intersects).reduce(new BitSet(), JoinGraph::union),
                    estimator.rows(ordered.get(i)),
                    0,
                    Whereabouts.of(ordered.get(i), definitions),
                    List.of()));
        }
    }

    /** Keeps one column of each table, those with the fewest values first. A table's others become its own filter. */
    private void addClass(Set<Column> equal) {
        Map<Integer, Column> first = new LinkedHashMap<>();
        for (Column column : equal.stream()
                .sorted(comparingDouble(member -> estimate.spread(member).distinct()))
                .toList()) {
            int table = table(column);
            Column kept = first.putIfAbsent(table, column);
            if (kept != null) {
                tables.set(table, new Filter(tables.get(table), Conditions.test(ScalarFunction.EQUAL, kept, column)));
            }
        }
        List<Column> members = List.copyOf(first.values());
        classes.add(members);
        members.forEach(member -> classOf.put(member, members));
    }

    List<Tree> leaves() {
        return leaves;
    }

    Tree join(Tree left, Tree right) {
        List<List<Column>> keys = keys(left, right);
        double share = Selectivity.ofEqualities(Lists.map(
                keys, pair -> new Selectivity.Pair(spread(pair.get(0), left), spread(pair.get(1), right))));
        for (Edge edge : completed(left, right)) {
            share *= edge.selectivity;
        }
        double rows = Math.max(1, Math.min(left.rows * right.rows * share, MOST_ROWS));
        Whereabouts.Meeting meeting =
                Whereabouts.meet(left.where, left.rows, right.where, right.rows, keys, this::areEqual);
        return new Tree(
                union(left.tables, right.tables),
                union(left.neighbours, right.neighbours),
                rows,
                left.cost + right.cost + rows + SHIPPING * meeting.shipped(),
                meeting.where(),
                List.of(left, right));
    }

    /** A column's values once it has been joined with its equals in a tree. */
    private Spread spread(Column column, Tree tree) {
        Spread spread = estimate.spread(column);
        for (Column equal : classOf.getOrDefault(column, List.of())) {
            spread = tree.tables.get(table(equal)) ? spread.equatedWith(estimate.spread(equal)) : spread;
        }
        return spread;
    }

    private boolean areEqual(Column one, Column other) {
        return classOf.getOrDefault(one, List.of()).contains(other);
    }

    Operator plan(Tree whole) {
        return Conditions.filter(joins(whole), last);
    }

    /** The smaller side goes on the right, where a hash join builds its table. */
    private Operator joins(Tree tree) {
        if (tree.sides.isEmpty()) {
            return tables.get(tree.tables.nextSetBit(0));
        }
        int larger = tree.sides.get(0).rows >= tree.sides.get(1).rows ? 0 : 1;
        Tree left = tree.sides.get(larger);
        Tree right = tree.sides.get(1 - larger);
        List<Expression> equalities =
                Lists.map(keys(left, right), pair -> Conditions.test(ScalarFunction.EQUAL, pair.get(0), pair.get(1)));
        return new Join(
                Join.Kind.INNER,
                joins(left),
                joins(right),
                Conditions.and(Lists.join(equalities, Lists.map(completed(left, right), Edge::condition))));
    }

    /** For each class with columns on both sides, one from the left and one from the right. */
    private List<List<Column>> keys(Tree left, Tree right) {
        List<List<Column>> pairs = new ArrayList<>();
        for (List<Column> equal : classes) {
            Column a = member(equal, left);
            Column b = a == null ? null : member(equal, right);
            if (a != null && b != null) {
                pairs.add(List.of(a, b));
            }
        }
        return pairs;
    }

    private @Nullable Column member(List<Column> equal, Tree tree) {
        for (Column column : equal) {
            if (tree.tables.get(table(column))) {
                return column;
            }
        }
        return null;
    }

    /** The conditions that need both sides, and nothing more. */
    private List<Edge> completed(Tree left, Tree right) {
        BitSet both = union(left.tables, right.tables);
        return edges.stream()
                .filter(edge -> edge.tables.intersects(left.tables)
                        && edge.tables.intersects(right.tables)
                        && union(edge.tables, both).equals(both))
                .toList();
    }

    private int table(Column column) {
        return requireNonNull(tableOf.get(column));
    }

    private BitSet tablesOf(Collection<Column> columns) {
        BitSet found = new BitSet();
        columns.stream().filter(tableOf::containsKey).forEach(column -> found.set(table(column)));
        return found;
    }

    private static BitSet union(BitSet a, BitSet b) {
        BitSet both = (BitSet) a.clone();
        both.or(b);
        return both;
    }
}
