package org.agoradb.optimizer.fragment;

import static java.util.Comparator.comparingDouble;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.optimizer.rewrite.Ids;

/**
 * Sends one side's join keys ahead to the other side's holders, which then ship only the rows that have a match. From
 * such a semi join the engine makes Bloom and min-max filters for the scan beneath it.
 */
record KeysAhead(Exchanges exchanges, Ids ids) {
    /** Scanning is about this many times as fast as shipping. */
    private static final double SCAN_SPEED = 20;

    /** Estimates are rough, so the saving must be this many times the cost. */
    private static final double MARGIN = 2;

    /**
     * Empty if it would not pay.
     *
     * @param copies how many times the side is to be shipped
     * @param pairs each a column of the side, and the column of the other that it must equal
     */
    Optional<Piece> reduce(Piece side, double copies, Piece other, List<List<Column>> pairs) {
        if (copies == 0 || pairs.isEmpty() || side.isAnywhere()) {
            return Optional.empty();
        }
        List<Column> pair = Collections.min(pairs, comparingDouble(candidate -> kept(side, other, candidate)));
        Column key = pair.get(1);
        double saved = copies * exchanges.bytes(side) * (1 - kept(side, other, pair));
        double keys = exchanges.estimate(other).combinations(List.of(key))
                * key.type().typicalBytes();
        int strides = Math.max(0, exchanges.depth(other) + 1 - exchanges.depth(side));
        double spent = keys
                        * side.parts().size()
                        * (other.keepsTogether(List.of(key)) ? 1 : other.parts().size())
                + exchanges.bytesScanned(other) / SCAN_SPEED
                + Math.max(1, strides) * exchanges.strideBytes();
        return saved > MARGIN * spent && Exchanges.isDeterministic(other)
                ? Optional.of(matching(
                        side, pair.get(0), other.through(new Aggregate(other.whole(), List.of(key), List.of()))))
                : Optional.empty();
    }

    private double kept(Piece side, Piece other, List<Column> pair) {
        return Math.min(
                1,
                exchanges.estimate(other).combinations(List.of(pair.get(1)))
                        / exchanges.estimate(side).combinations(List.of(pair.get(0))));
    }

    private Piece matching(Piece side, Column column, Piece keys) {
        Column key = ids.like(keys.whole().columns().get(0));
        Operator sent = Exchanges.read(exchanges.send(keys), List.of(key));
        Join semi = new Join(Join.Kind.SEMI, side.whole(), sent, Conditions.test(ScalarFunction.EQUAL, column, key));
        return new JoinPlacement(exchanges, ids, semi, side, Piece.anywhere(sent, sent))
                .slotBySlot(side, JoinPlacement.copied(sent, Piece.anywhere(sent, sent), side));
    }
}
