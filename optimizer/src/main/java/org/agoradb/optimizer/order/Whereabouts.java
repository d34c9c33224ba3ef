package org.agoradb.optimizer.order;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;

/**
 * Roughly where a join's input lies, so that the order of joins can prefer those that ship little. The fragmenter has
 * the last word.
 *
 * @param layout equal for rows that are divided alike; empty for rows that could be anywhere
 * @param key the column that divides them, if one does
 */
record Whereabouts(List<Object> layout, int sites, Optional<Column> key) {
    private static final Whereabouts ANYWHERE = new Whereabouts(List.of(), 1, Optional.empty());

    /** Where a join runs, and how many rows must be sent there. */
    record Meeting(Whereabouts where, double shipped) {}

    static Whereabouts of(Operator plan, Definitions definitions) {
        if (plan instanceof Scan scan) {
            return of(scan, definitions.table(scan.table()).orElseThrow().placement());
        }
        Whereabouts input =
                plan.inputs().isEmpty() ? ANYWHERE : of(plan.inputs().get(0), definitions);
        return new Whereabouts(input.layout, input.sites, input.key.filter(plan.columns()::contains));
    }

    private static Whereabouts of(Scan scan, Placement placement) {
        List<Object> layout = new ArrayList<>();
        Set<SiteId> owners = new HashSet<>();
        SiteId previous = null;
        for (Fragment fragment : placement.fragments()) {
            if (!fragment.owner().equals(previous)) {
                layout.add(List.of(fragment.owner(), Optional.ofNullable(fragment.lower())));
            }
            previous = fragment.owner();
            owners.add(previous);
        }
        int key = scan.columnIds().indexOf(placement.keyColumn());
        return new Whereabouts(
                layout,
                owners.size(),
                key < 0 ? Optional.empty() : Optional.of(scan.columns().get(key)));
    }

    /** {@code keys} pairs a column of the left with one of the right. */
    static Meeting meet(
            Whereabouts left,
            double leftRows,
            Whereabouts right,
            double rightRows,
            List<List<Column>> keys,
            BiPredicate<Column, Column> equal) {
        boolean alike = left.layout.equals(right.layout)
                && (left.sites == 1
                        || keys.stream()
                                .anyMatch(pair -> left.isDividedBy(pair, equal) && right.isDividedBy(pair, equal)));
        if (alike) {
            return new Meeting(left, 0);
        }
        double toLeft = rightRows * left.copiesNeeded(keys, equal);
        double toRight = leftRows * right.copiesNeeded(keys, equal);
        return toLeft <= toRight ? new Meeting(left, toLeft) : new Meeting(right, toRight);
    }

    private int copiesNeeded(List<List<Column>> keys, BiPredicate<Column, Column> equal) {
        return keys.stream().anyMatch(pair -> isDividedBy(pair, equal)) ? 1 : sites;
    }

    private boolean isDividedBy(List<Column> pair, BiPredicate<Column, Column> equal) {
        return key.isPresent() && equal.test(key.get(), pair.get(0));
    }
}
