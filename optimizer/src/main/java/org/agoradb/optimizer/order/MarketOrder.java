package org.agoradb.optimizer.order;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.schema.Definitions;
import org.agoradb.optimizer.rewrite.Lists;

/**
 * Lets bids choose the order of joins, by iterative dynamic programming. A round offers every connected way to join
 * {@code k} of a block's trees, and the best becomes one tree of the next round. Up to four tables thus need one round.
 *
 * <p>A sub-join is offered inside a whole plan, the rest of which is Selinger's. Its own price would not do: what it
 * is worth depends on where it leaves its rows, and how many.
 */
public final class MarketOrder {
    private static final int MOST_ROUNDS = 4;

    /** The values of {@code k}, of which the first is taken that gives few enough sub-joins. */
    private static final List<Integer> SIZES = List.of(4, 3);

    private record Option(JoinOrder.Block block, JoinGraph.Tree subJoin) {}

    private final Operator plan;
    private final Estimator estimator;
    private final Definitions definitions;
    private final int mostPlans;
    private final Map<List<Set<Column>>, List<JoinGraph.Tree>> settled = new HashMap<>();
    private final Set<List<Set<Column>>> finished = new HashSet<>();

    private MarketOrder(Operator plan, Estimator estimator, Definitions definitions, int mostPlans) {
        this.definitions = definitions;
        this.plan = plan;
        this.estimator = estimator;
        this.mostPlans = mostPlans;
    }

    /** {@code round} gives each plan's merit, and is given about {@code mostPlans} of them at most. */
    public static Operator apply(
            Operator plan,
            Estimator estimator,
            Definitions definitions,
            int mostPlans,
            Function<List<Operator>, List<Double>> round) {
        return new MarketOrder(plan, estimator, definitions, mostPlans).search(round);
    }

    private Operator search(Function<List<Operator>, List<Double>> round) {
        for (int rounds = 0; ; rounds++) {
            JoinOrder current = new JoinOrder(estimator, definitions, settled);
            Operator standing = current.reorder(plan);
            List<Option> options = rounds == MOST_ROUNDS ? List.of() : options(current.blocks());
            if (options.isEmpty()) {
                return standing;
            }
            settle(options, round.apply(Lists.join(Lists.map(options, this::planWith), List.of(standing))));
        }
    }

    private List<Option> options(Collection<JoinOrder.Block> blocks) {
        List<JoinOrder.Block> open = blocks.stream()
                .filter(block -> block.trees().size() > 2 && !finished.contains(block.name()))
                .toList();
        return open.stream()
                .flatMap(block -> subJoins(block, Math.max(2, mostPlans / open.size())).stream()
                        .map(tree -> new Option(block, tree)))
                .toList();
    }

    private Operator planWith(Option option) {
        Map<List<Set<Column>>, List<JoinGraph.Tree>> tried = new HashMap<>(settled);
        tried.merge(option.block.name(), List.of(option.subJoin), Lists::join);
        return new JoinOrder(estimator, definitions, tried).reorder(plan);
    }

    /** A block whose best sub-join is worse than its standing order, or finds no taker, keeps that order. */
    private void settle(List<Option> options, List<Double> merits) {
        double standing = merits.get(options.size());
        Map<List<Set<Column>>, Integer> best = new HashMap<>();
        for (int i = 0; i < options.size(); i++) {
            best.merge(options.get(i).block.name(), i, (a, b) -> merits.get(b) > merits.get(a) ? b : a);
        }
        best.forEach((block, i) -> {
            if (merits.get(i) >= standing && Double.isFinite(merits.get(i))) {
                settled.merge(block, List.of(options.get(i).subJoin), Lists::join);
            } else {
                finished.add(block);
            }
        });
    }

    /** Those with the fewest rows come first, and are the ones kept if there are too many. */
    private static List<JoinGraph.Tree> subJoins(JoinOrder.Block block, int most) {
        List<JoinGraph.Tree> trees = JoinOrder.block(block.graph(), block.trees());
        List<List<JoinGraph.Tree>> bySize = new ArrayList<>(List.of(List.of(), trees));
        for (int size = 2; size <= Math.min(SIZES.get(0), trees.size()); size++) {
            List<JoinGraph.Tree> joined = new ArrayList<>();
            for (int part = 1; part < size; part++) {
                for (JoinGraph.Tree left : bySize.get(part)) {
                    bySize.get(size - part).stream()
                            .filter(right ->
                                    left.tables().nextSetBit(0) < right.tables().nextSetBit(0)
                                            && !left.tables().intersects(right.tables())
                                            && left.touches(right))
                            .forEach(right -> joined.add(block.graph().join(left, right)));
                }
            }
            bySize.add(joined);
        }
        int k = SIZES.stream()
                .filter(size -> size < bySize.size() && bySize.get(size).size() <= most)
                .findFirst()
                .orElse(Math.min(Collections.min(SIZES), bySize.size() - 1));
        return bySize.get(k).stream()
                .sorted(comparingDouble(JoinGraph.Tree::cost))
                .limit(most)
                .toList();
    }
}
