package org.agoradb.optimizer.order;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.schema.Definitions;
import org.agoradb.optimizer.rewrite.InnerJoins;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/** Replaces each tree of inner joins in a plan by the best one that it finds. */
public final class JoinOrder {
    /** The most tables that one dynamic programme orders: it tries three to this power of splits. */
    private static final int BLOCK = 10;

    /** A semi join that keeps less than this share of a table goes before that table's other joins. */
    private static final double SELECTIVE = 0.4;

    private final Estimator estimator;
    private final Definitions definitions;

    private final Map<List<Set<Column>>, List<JoinGraph.Tree>> settled;
    private final List<Block> blocks = new ArrayList<>();

    /**
     * One tree of inner joins.
     *
     * @param name its tables' columns, which no order changes
     * @param trees what is left to order once its settled sub-joins are made
     */
    record Block(List<Set<Column>> name, JoinGraph graph, List<JoinGraph.Tree> trees) {}

    /** {@code settled} gives, by block, the sub-joins that are to be made whatever they cost. */
    JoinOrder(Estimator estimator, Definitions definitions, Map<List<Set<Column>>, List<JoinGraph.Tree>> settled) {
        this.definitions = definitions;
        this.estimator = estimator;
        this.settled = settled;
    }

    public static Operator apply(Operator plan, Estimator estimator, Definitions definitions) {
        return new JoinOrder(estimator, definitions, Map.of()).reorder(plan);
    }

    Operator reorder(Operator plan) {
        plan.all(With.class).forEach(estimator::define);
        return Rewriting.everyLevel(plan, this::ordered);
    }

    /** Those that {@link #reorder} met. */
    List<Block> blocks() {
        return blocks;
    }

    private Operator ordered(Operator operator) {
        InnerJoins joins = withSemiJoins(operator);
        if (joins.tables().size() == 1) {
            return operator.map(Mapping.ofInputs(this::ordered));
        }
        JoinGraph graph = new JoinGraph(Lists.map(joins.tables(), this::ordered), joins, estimator, definitions);
        List<JoinGraph.Tree> trees = new ArrayList<>(graph.leaves());
        List<Set<Column>> name = Lists.map(joins.tables(), table -> Set.copyOf(table.columns()));
        for (JoinGraph.Tree subJoin : settled.getOrDefault(name, List.of())) {
            trees.removeIf(tree -> tree.tables().intersects(subJoin.tables()));
            trees.add(subJoin);
        }
        blocks.add(new Block(name, graph, List.copyOf(trees)));
        while (trees.size() > 1) {
            List<JoinGraph.Tree> block = block(graph, trees);
            trees.removeAll(block);
            trees.add(best(graph, block));
        }
        return graph.plan(trees.get(0));
    }

    private InnerJoins withSemiJoins(Operator operator) {
        if (operator instanceof Join semi && semi.kind() == Join.Kind.SEMI) {
            InnerJoins joins = withSemiJoins(semi.left());
            for (int i = 0; joins.tables().size() > 1 && i < joins.tables().size(); i++) {
                Operator table = joins.tables().get(i);
                Join early = new Join(Join.Kind.SEMI, table, semi.right(), semi.condition());
                if (joins.readsOnly(semi.condition(), Set.copyOf(table.columns()))
                        && estimator.rows(early) < SELECTIVE * estimator.rows(table)) {
                    joins.tables().set(i, early);
                    return joins;
                }
            }
        }
        return InnerJoins.of(operator);
    }

    /** Connected trees to order together, grown from the smallest by its smallest joins. Failing that, the two smallest. */
    static List<JoinGraph.Tree> block(JoinGraph graph, List<JoinGraph.Tree> trees) {
        List<JoinGraph.Tree> bySize =
                trees.stream().sorted(comparingDouble(JoinGraph.Tree::rows)).toList();
        for (JoinGraph.Tree seed : bySize) {
            List<JoinGraph.Tree> block = new ArrayList<>(List.of(seed));
            for (JoinGraph.Tree grown = seed; block.size() < BLOCK; ) {
                JoinGraph.Tree left = grown;
                Optional<JoinGraph.Tree> next = bySize.stream()
                        .filter(other -> !block.contains(other) && left.touches(other))
                        .map(other -> graph.join(left, other))
                        .min(comparingDouble(JoinGraph.Tree::rows));
                if (next.isEmpty()) {
                    break;
                }
                grown = next.get();
                block.add(grown.sides().get(1));
            }
            if (block.size() > 1) {
                return block;
            }
        }
        return bySize.subList(0, 2);
    }

    private static JoinGraph.Tree best(JoinGraph graph, List<JoinGraph.Tree> block) {
        Map<Integer, JoinGraph.Tree> best = new HashMap<>();
        for (int i = 0; i < block.size(); i++) {
            best.put(1 << i, block.get(i));
        }
        int all = (1 << block.size()) - 1;
        for (int set = 1; set <= all; set++) {
            double least = Double.POSITIVE_INFINITY;
            for (int part = (set - 1) & set; part > set / 2; part = (part - 1) & set) {
                JoinGraph.Tree left = best.get(part);
                JoinGraph.Tree right = left == null ? null : best.get(set ^ part);
                if (left != null
                        && right != null
                        && left.cost() + right.cost() < least
                        && (left.touches(right) || block.size() == 2)) {
                    JoinGraph.Tree joined = graph.join(left, right);
                    if (joined.cost() < least) {
                        best.put(set, joined);
                        least = joined.cost();
                    }
                }
            }
        }
        return requireNonNull(best.get(all));
    }
}
