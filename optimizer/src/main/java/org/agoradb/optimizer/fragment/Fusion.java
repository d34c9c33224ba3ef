package org.agoradb.optimizer.fragment;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.optimizer.fragment.Exchanges.Exchange;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/** Makes one task of a producer and its only consumer, where both would run at one site or one could run anywhere. */
final class Fusion {
    private final Exchanges exchanges;
    private final Multiset<Integer> reads = HashMultiset.create();
    private final Map<Integer, Piece> fused = new HashMap<>();

    Fusion(Exchanges exchanges, Piece result) {
        this.exchanges = exchanges;
        count(result);
    }

    private void count(Piece consumer) {
        for (Receive receive : consumer.all(Receive.class)) {
            if (reads.add(receive.exchange(), 1) == 0) {
                count(exchanges.get(receive.exchange()).producer());
            }
        }
    }

    /** An exchange's producer, with whatever it can take in. */
    Piece producer(Exchange exchange) {
        Piece known = fused.get(exchange.id());
        if (known == null) {
            known = takingIn(exchange.producer());
            fused.put(exchange.id(), known);
        }
        return known;
    }

    private Piece takingIn(Piece consumer) {
        // A recursion would compute the producer again in every round.
        if (!consumer.isUndivided() || !consumer.all(Recursion.class).isEmpty()) {
            return consumer;
        }
        List<Optional<Piece>> inputs = Lists.map(consumer.all(Receive.class), this::sole);
        Slot own = consumer.parts().keySet().iterator().next();
        Set<Optional<Slot>> sources = inputs.stream()
                .map(input ->
                        input.map(piece -> piece.parts().keySet().iterator().next()))
                .collect(toSet());
        Slot slot = consumer.isAnywhere() && sources.size() == 1
                ? sources.iterator().next().orElse(own)
                : own;
        Operator plan = Rewriting.bottomUp(
                consumer.plan(),
                operator -> operator instanceof Receive receive
                        ? sole(receive)
                                .filter(input ->
                                        input.isAnywhere() || input.parts().containsKey(slot))
                                .<Operator>map(input -> new Project(
                                        input.plan(),
                                        receive.columns(),
                                        List.copyOf(input.plan().columns())))
                                .orElse(receive)
                        : operator);
        return new Piece(consumer.whole(), Map.of(slot, plan), consumer.layout(), consumer.keys());
    }

    /** The one task that makes all of an exchange's rows, if they are read in no other place. */
    private Optional<Piece> sole(Receive receive) {
        Exchange exchange = exchanges.get(receive.exchange());
        return reads.count(exchange.id()) == 1 && exchange.key().isEmpty()
                ? Optional.of(producer(exchange))
                        .filter(piece -> piece.isUndivided() && !Rewriting.isVolatile(piece.plan()))
                : Optional.empty();
    }
}
