package org.agoradb.core.plan;

import com.google.common.math.LongMath;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Sort;

/**
 * A plan that only passes on an exchange's rows, or some of them. Unlike any other, it need not wait for all its input.
 *
 * @param skipped how many rows it drops first
 * @param wanted how many it takes in, those included, before it has no use for more
 */
public record Forwarding(long skipped, long wanted) {
    public static final Forwarding ALL = new Forwarding(0, Long.MAX_VALUE);

    /** When one producer's last row comes, and how many it sends. */
    public record Supply(Duration at, double rows) {}

    public static Optional<Forwarding> of(Operator plan) {
        if (plan instanceof Receive) {
            return Optional.of(ALL);
        } else if (plan instanceof Project project
                && project.values().equals(project.input().columns())) {
            return of(project.input());
        } else if (plan instanceof Sort sort && sort.keys().isEmpty()) {
            long wanted = LongMath.saturatedAdd(sort.offset(), sort.limit().orElse(Long.MAX_VALUE));
            return of(sort.input()).filter(ALL::equals).map(all -> new Forwarding(sort.offset(), wanted));
        }
        return Optional.empty();
    }

    public boolean isLimited() {
        return wanted < Long.MAX_VALUE;
    }

    /** When it has all the rows that it wants, or all that there are. */
    public Duration satisfiedAt(List<Supply> supplies) {
        Duration at = Duration.ZERO;
        double rows = 0;
        for (Supply supply :
                supplies.stream().sorted(Comparator.comparing(Supply::at)).toList()) {
            if (!isLimited() || rows < (double) wanted) {
                at = supply.at();
                rows += supply.rows();
            }
        }
        return at;
    }
}
