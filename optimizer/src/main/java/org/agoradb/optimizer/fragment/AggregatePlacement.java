package org.agoradb.optimizer.fragment;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.estimate.Estimate;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.optimizer.rewrite.Ids;

/** Places an aggregate: whole in each part if its groups are, or else partly in each part and finished after an exchange. */
final class AggregatePlacement {
    private final Exchanges exchanges;
    private final Ids ids;

    AggregatePlacement(Exchanges exchanges, Ids ids) {
        this.exchanges = exchanges;
        this.ids = ids;
    }

    Piece place(Aggregate aggregate, Piece input) {
        List<Column> alwaysGrouped = new ArrayList<>(aggregate.keys());
        aggregate.groupingSets().forEach(alwaysGrouped::retainAll);
        if (input.keepsTogether(alwaysGrouped)) {
            return input.through(aggregate);
        } else if (aggregate.measures().stream()
                .allMatch(measure -> merger(measure, aggregate, input).isPresent())) {
            return inTwoSteps(aggregate, input, alwaysGrouped);
        }
        boolean ignoresRepeats = aggregate.measures().stream().allMatch(Measure::distinct);
        return exchanges
                .regroup(ignoresRepeats ? thinned(input) : input, alwaysGrouped)
                .through(aggregate);
    }

    /** The piece without the rows that repeat within a part, if that leaves far fewer. */
    Piece thinned(Piece piece) {
        List<Column> columns = piece.whole().columns();
        Estimate estimate = exchanges.estimate(piece);
        boolean pays = !columns.isEmpty()
                && !piece.keepsTogether(columns)
                && estimate.combinations(columns) * piece.parts().size() < estimate.rows() / 2;
        return pays ? piece.through(new Aggregate(piece.whole(), columns, List.of())) : piece;
    }

    /** The function that makes a measure's value of its values in each part. */
    private static Optional<SetFunction> merger(Measure measure, Aggregate aggregate, Piece input) {
        boolean disjoint = !measure.distinct()
                || (aggregate.groupingSets().isEmpty() && input.keys().containsAll(measure.arguments()));
        return switch (measure.function()) {
            case COUNT, SUM -> disjoint ? Optional.of(SetFunction.SUM) : Optional.empty();
            case INVOKE ->
                Routine.leading(measure.arguments()).shape().merges()
                                && !measure.distinct()
                                && measure.order().isEmpty()
                        ? Optional.of(SetFunction.INVOKE_TOTAL)
                        : Optional.empty();
            case BIT_XOR -> disjoint ? Optional.of(SetFunction.BIT_XOR) : Optional.empty();
            case MIN, MAX, BOOL_AND, BOOL_OR, BIT_AND, BIT_OR, GROUPING -> Optional.of(measure.function());
            default -> Optional.empty();
        };
    }

    private Piece inTwoSteps(Aggregate aggregate, Piece input, List<Column> alwaysGrouped) {
        TwoSteps steps = TwoSteps.of(
                aggregate, measure -> merger(measure, aggregate, input).orElseThrow(), ids);
        Piece shares = input.through(new Aggregate(input.whole(), aggregate.keys(), steps.shares()));
        return steps.finished(exchanges.regroup(shares, alwaysGrouped).through(steps.totalling(shares.whole())));
    }
}
