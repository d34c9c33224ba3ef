package org.agoradb.bidder;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.agoradb.catalog.Holdings;
import org.agoradb.catalog.Standing;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Task;
import org.agoradb.core.time.Timestamp;
import org.agoradb.transactions.Reading;
import org.agoradb.transactions.Transactions;

/** The fragments that this site holds, and the snapshots at which it can serve them. */
public record Stock(SiteId self, Holdings holdings, Transactions transactions) {

    /** How a task's rows can be had here. */
    sealed interface Supply {
        /** At any snapshot past this site's clock; a lagging copy will catch up first. */
        record Fresh() implements Supply {}

        record Dated(Timestamp asOf) implements Supply {}

        record Unfit(String reason) implements Supply {}
    }

    /** A lagging copy that is too old to serve as it stands asks its owner, and moves this site's clock past it. */
    Supply supply(Task task, Duration staleness) {
        Optional<Supply> known = supplyUnasked(task, staleness);
        try {
            return known.orElseGet(() -> {
                transactions.after(lastCommitAtOwners(task));
                return new Supply.Fresh();
            });
        } catch (AgoraException e) {
            if (!e.is(Problem.UNREACHABLE)) {
                throw e;
            }
            return new Supply.Unfit("its copy lags and cannot catch up, as " + e.getMessage()
                    + ". A greater max_staleness, or PROMOTE COPY, would let it serve");
        }
    }

    /** Empty if only the owners could tell. */
    Optional<Supply> supplyUnasked(Task task, Duration staleness) {
        Optional<Duration> viewAge = task.eligibility().standsIn() ? viewAge(task) : Optional.empty();
        if (viewAge.filter(age -> age.compareTo(staleness) > 0).isPresent()) {
            return Optional.of(
                    new Supply.Unfit("its materialized view is " + viewAge.get().toMillis() + " ms old"));
        }
        Standing standing = holdings.standing(task.fragments());
        if (!standing.lags()) {
            return Optional.of(new Supply.Fresh());
        }
        return standing.age().compareTo(staleness) < 0
                ? Optional.of(new Supply.Dated(standing.completeTo()))
                : Optional.empty();
    }

    /** A time past every acknowledged commit that this site has to what these tasks scan. A stale plan is refused. */
    Timestamp freshClock(Collection<Task> tasks) {
        Set<Reading> scanned = new HashSet<>();
        tasks.forEach(task -> task.scans().forEach(scan -> scanned.addAll(holdings.readings(scan))));
        Timestamp clock = transactions.freshClock(scanned);
        // What was settled meanwhile may have been a hand-over.
        tasks.forEach(task -> task.scans().forEach(holdings::check));
        return clock;
    }

    /** Whether a snapshot that was chosen without this site's clock misses no commit that is older than allowed. */
    boolean suits(Collection<Task> tasks, Timestamp snapshot, Duration staleness) {
        Timestamp clock = freshClock(tasks);
        boolean recent = !staleness.isZero() && between(snapshot, clock).compareTo(staleness) <= 0;
        return tasks.stream().allMatch(task -> {
            Optional<Supply> supply = supplyUnasked(task, staleness);
            if (supply.orElse(null) instanceof Supply.Unfit) {
                return false;
            }
            return (recent && supply.isPresent())
                    || (task.fragments().stream()
                                    .noneMatch(fragment ->
                                            holdings.lastCommit(fragment).isAfter(snapshot))
                            && !lastCommitAtOwners(task).isAfter(snapshot));
        });
    }

    /** Of the fragments that lag here. */
    private Timestamp lastCommitAtOwners(Task task) {
        Map<SiteId, Set<FragmentId>> byOwner = task.fragments().stream()
                .filter(fragment -> holdings.served(fragment).lagsAt(self))
                .collect(Collectors.groupingBy(
                        fragment -> holdings.served(fragment).owner(), toSet()));
        return byOwner.entrySet().stream()
                .map(owned -> transactions.lastCommitAt(owned.getKey(), owned.getValue()))
                .reduce(Timestamp.ORIGIN, Timestamp::max);
    }

    /** A snapshot's time may have come from a clock that is ahead, so the time since the refresh is counted too. */
    private Optional<Duration> viewAge(Task task) {
        return task.scans().stream()
                .map(holdings::check)
                .flatMap(table -> table.materialization().stream()
                        .map(view -> Comparators.max(
                                between(view.asOf(), transactions.after(Timestamp.ORIGIN)),
                                holdings.sinceRefresh(table.id()))))
                .max(Comparator.naturalOrder());
    }

    private static Duration between(Timestamp earlier, Timestamp later) {
        return Duration.of(later.micros() - earlier.micros(), ChronoUnit.MICROS);
    }
}
