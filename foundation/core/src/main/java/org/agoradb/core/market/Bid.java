package org.agoradb.core.market;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.time.Timestamp;

/**
 * A site's promise to run one task for {@code cost} within {@code delay}, open for {@code expiration}.
 *
 * @param subcontractors each buys the task from the next, and the last runs it; empty when the site runs it itself
 * @param asOf the older snapshot that the query must then read, for a copy that lags
 * @param lead how long before the end of the delay the first row comes
 */
public record Bid(
        TaskId task,
        SiteId site,
        Money cost,
        Duration delay,
        Duration expiration,
        List<SiteId> subcontractors,
        Optional<Timestamp> asOf,
        Duration lead)
        implements Quote {
    public Bid(
            TaskId task,
            SiteId site,
            Money cost,
            Duration delay,
            Duration expiration,
            List<SiteId> subcontractors,
            Optional<Timestamp> asOf) {
        this(task, site, cost, delay, expiration, subcontractors, asOf, Duration.ZERO);
    }

    public Bid(TaskId task, SiteId site, Money cost, Duration delay, Duration expiration) {
        this(task, site, cost, delay, expiration, List.of(), Optional.empty());
    }

    public Bid withDelay(Duration other) {
        double stretch = (double) other.toNanos() / Math.max(1, delay.toNanos());
        return new Bid(task, site, cost, other, expiration, subcontractors, asOf, Duration.ofNanos((long)
                (lead.toNanos() * stretch)));
    }

    /** The bid that is to be expected for a share of the same work. */
    public Bid forShare(double share) {
        Bid sooner = withDelay(Duration.ofNanos((long) (delay.toNanos() * share)));
        return new Bid(
                task,
                site,
                new Money((long) (cost.micros() * share)),
                sooner.delay,
                expiration,
                subcontractors,
                asOf,
                sooner.lead);
    }

    /** The bidder, then its subcontractors. */
    public List<SiteId> chain() {
        return subcontractors.isEmpty()
                ? List.of(site)
                : Stream.concat(Stream.of(site), subcontractors.stream()).toList();
    }

    /** Whether it is the same bid but for its delay. */
    public boolean isLike(Bid other) {
        return task.equals(other.task) && cost.equals(other.cost) && chain().equals(other.chain());
    }

    /** The site at which the task would run. */
    public SiteId performer() {
        return subcontractors.isEmpty() ? site : subcontractors.get(subcontractors.size() - 1);
    }
}
