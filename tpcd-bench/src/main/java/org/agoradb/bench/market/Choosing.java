package org.agoradb.bench.market;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.choice.Frontier;
import org.agoradb.coordinator.choice.Greedy;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;

/** How much of the best possible surplus each way of choosing bids gets, over seeded auctions. */
public final class Choosing {
    private static final int AUCTIONS = 10_000;

    private Choosing() {}

    public static List<Figure> measure() {
        Map<String, BiFunction<Offers, Budget, Optional<Deal>>> ways = new LinkedHashMap<>();
        ways.put("greedy alone", Greedy::choose);
        ways.put("frontier", (offers, budget) -> Frontier.of(offers).choose(budget));
        ways.put(
                "frontier, approximation forced on",
                (offers, budget) -> Frontier.approximate(offers).choose(budget));
        List<RandomAuction> auctions =
                LongStream.range(0, AUCTIONS).mapToObj(RandomAuction::of).toList();
        List<Optional<Deal>> optima =
                auctions.stream().map(RandomAuction::optimum).toList();
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.of(
                "exhaustive search",
                "a deal in %d of %d auctions",
                optima.stream().filter(Optional::isPresent).count(),
                AUCTIONS));
        ways.forEach((name, way) -> {
            double got = 0;
            double possible = 0;
            int missed = 0;
            for (int i = 0; i < AUCTIONS; i++) {
                Budget budget = auctions.get(i).budget();
                Optional<Deal> chosen = way.apply(auctions.get(i).offers(), budget);
                got += surplus(chosen, budget);
                possible += surplus(optima.get(i), budget);
                missed += chosen.isEmpty() && optima.get(i).isPresent() ? 1 : 0;
            }
            figures.add(Figure.of(name, "%.3f%% of its surplus, %d deals missed", 100 * got / possible, missed));
        });
        return figures;
    }

    private static long surplus(Optional<Deal> deal, Budget budget) {
        return deal.flatMap(chosen -> chosen.surplus(budget)).orElse(Money.ZERO).micros();
    }
}
